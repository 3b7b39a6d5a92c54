openapi: 3.1.0
info:
  title: plotsignal
  version: 1.1.0
  description: Says whether a scatter or residual plot shows structure.
  license:
    name: MIT
    identifier: MIT
paths:
  /v1/classify:
    post:
      operationId: classify
      tags:
      - plots
      summary: Say whether a plot shows structure.
      description: The plot comes as a table of points or predictions, or as an image. No content type is needed.
      parameters:
      - name: x
        in: query
        description: The column along x. Without `y`, the residuals are put against it.
        schema:
          type: string
      - name: y
        in: query
        description: The column along y.
        schema:
          type: string
      - name: fitted
        in: query
        description: The column of fitted values.
        schema:
          type: string
      - name: residuals
        in: query
        description: The column of residuals.
        schema:
          type: string
      - name: y_true
        in: query
        description: The column of observed responses.
        schema:
          type: string
      - name: y_pred
        in: query
        description: The column of predictions.
        schema:
          type: string
      - name: unit
        in: query
        description: A column, such as customer or day, whose rows are not independent.
        schema:
          type: string
      - name: weights
        in: query
        description: A column of precisions or exposures. R's is found by its name.
        schema:
          type: string
      - name: trials
        in: query
        description: A binomial response's number of trials, or their column.
        schema:
          anyOf:
          - maximum: 1000000000
            minimum: 1
            type: integer
          - type: string
      - name: family
        in: query
        description: The distribution that the model claims, if not recognised.
        schema:
          enum:
          - gaussian
          - binomial
          - poisson
          - negative_binomial
          - gamma
          - tweedie
          - quasipoisson
          - quasibinomial
          type: string
      - name: link
        in: query
        description: The scale of `fitted`, if not recognised.
        schema:
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - inverse
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, if not the first with a table.
        schema:
          type: string
      - name: time
        in: query
        description: The column that says when each row happened. For residuals it is the table's one column of dates.
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      - name: kind
        in: query
        description: What null means. It follows the columns, or what an image's panel shows.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate. The default is `0.05`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal. The default is `0.1`.
        schema:
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged. The default is `auto`.
        schema:
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at. The default is `0.5`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: monitor
        in: query
        description: A label for this check's metrics.
        schema:
          maxLength: 100
          minLength: 1
          type: string
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          items:
            enum:
            - shape
            - forest
            - points
            - diagnostics
            type: string
          type: array
        explode: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PlotObject'
          text/csv:
            schema:
              type: string
              examples:
              - 'x,y

                -10,100

                -9,81

                -8,64

                -7,49

                -6,36

                -5,25

                -4,16

                -3,9

                -2,4

                -1,1

                0,0

                1,1

                2,4

                3,9

                4,16

                5,25

                6,36

                7,49

                8,64

                9,81

                10,100

                '
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                reference:
                  type: string
                  format: binary
          image/png:
            schema:
              type: string
              format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Any table or image, gzipped or not. The bytes tell the format.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/scagnostics:
    post:
      operationId: scagnostics
      tags:
      - plots
      summary: Measure a plot's scagnostics, from three points up.
      parameters:
      - name: x
        in: query
        description: The column along x. Without `y`, the residuals are put against it.
        schema:
          type: string
      - name: y
        in: query
        description: The column along y.
        schema:
          type: string
      - name: fitted
        in: query
        description: The column of fitted values.
        schema:
          type: string
      - name: residuals
        in: query
        description: The column of residuals.
        schema:
          type: string
      - name: y_true
        in: query
        description: The column of observed responses.
        schema:
          type: string
      - name: y_pred
        in: query
        description: The column of predictions.
        schema:
          type: string
      - name: unit
        in: query
        description: A column, such as customer or day, whose rows are not independent.
        schema:
          type: string
      - name: weights
        in: query
        description: A column of precisions or exposures. R's is found by its name.
        schema:
          type: string
      - name: trials
        in: query
        description: A binomial response's number of trials, or their column.
        schema:
          anyOf:
          - maximum: 1000000000
            minimum: 1
            type: integer
          - type: string
      - name: family
        in: query
        description: The distribution that the model claims, if not recognised.
        schema:
          enum:
          - gaussian
          - binomial
          - poisson
          - negative_binomial
          - gamma
          - tweedie
          - quasipoisson
          - quasibinomial
          type: string
      - name: link
        in: query
        description: The scale of `fitted`, if not recognised.
        schema:
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - inverse
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, if not the first with a table.
        schema:
          type: string
      - name: time
        in: query
        description: The column that says when each row happened. For residuals it is the table's one column of dates.
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      - name: kind
        in: query
        description: What null means. It follows the columns, or what an image's panel shows.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate. The default is `0.05`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal. The default is `0.1`.
        schema:
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged. The default is `auto`.
        schema:
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at. The default is `0.5`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: monitor
        in: query
        description: A label for this check's metrics.
        schema:
          maxLength: 100
          minLength: 1
          type: string
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          items:
            enum:
            - shape
            - forest
            - points
            - diagnostics
            type: string
          type: array
        explode: false
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PlotObject'
          text/csv:
            schema:
              type: string
              examples:
              - 'x,y

                -10,100

                -9,81

                -8,64

                -7,49

                -6,36

                -5,25

                -4,16

                -3,9

                -2,4

                -1,1

                0,0

                1,1

                2,4

                3,9

                4,16

                5,25

                6,36

                7,49

                8,64

                9,81

                10,100

                '
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                reference:
                  type: string
                  format: binary
          image/png:
            schema:
              type: string
              format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Any table or image, gzipped or not. The bytes tell the format.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Measurement'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/classify/batch:
    post:
      operationId: classify_many
      tags:
      - plots
      summary: Say which of many plots show structure.
      description: The plots are listed, or made of one table by `group_by`, `pairs` or `against`. `alpha` is the chance of
        any false alarm among them. A plot that cannot be judged gets an error of its own.
      parameters:
      - name: x
        in: query
        description: The column along x. Without `y`, the residuals are put against it.
        schema:
          type: string
      - name: y
        in: query
        description: The column along y.
        schema:
          type: string
      - name: fitted
        in: query
        description: The column of fitted values.
        schema:
          type: string
      - name: residuals
        in: query
        description: The column of residuals.
        schema:
          type: string
      - name: y_true
        in: query
        description: The column of observed responses.
        schema:
          type: string
      - name: y_pred
        in: query
        description: The column of predictions.
        schema:
          type: string
      - name: unit
        in: query
        description: A column, such as customer or day, whose rows are not independent.
        schema:
          type: string
      - name: weights
        in: query
        description: A column of precisions or exposures. R's is found by its name.
        schema:
          type: string
      - name: trials
        in: query
        description: A binomial response's number of trials, or their column.
        schema:
          anyOf:
          - maximum: 1000000000
            minimum: 1
            type: integer
          - type: string
      - name: family
        in: query
        description: The distribution that the model claims, if not recognised.
        schema:
          enum:
          - gaussian
          - binomial
          - poisson
          - negative_binomial
          - gamma
          - tweedie
          - quasipoisson
          - quasibinomial
          type: string
      - name: link
        in: query
        description: The scale of `fitted`, if not recognised.
        schema:
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - inverse
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, if not the first with a table.
        schema:
          type: string
      - name: time
        in: query
        description: The column that says when each row happened. For residuals it is the table's one column of dates.
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      - name: kind
        in: query
        description: What null means. It follows the columns, or what an image's panel shows.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate. The default is `0.05`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal. The default is `0.1`.
        schema:
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged. The default is `auto`.
        schema:
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at. The default is `0.5`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: monitor
        in: query
        description: A label for this check's metrics.
        schema:
          maxLength: 100
          minLength: 1
          type: string
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          items:
            enum:
            - shape
            - forest
            - points
            - diagnostics
            type: string
          type: array
        explode: false
      - name: group_by
        in: query
        description: One plot for each label of this column, or of several that are separated by commas. A numeric column
          with many values is cut into intervals.
        schema:
          type: string
      - name: pairs
        in: query
        description: One plot for each pair of numeric columns.
        schema:
          const: all
          type: string
      - name: against
        in: query
        description: The residuals against each other column.
        schema:
          const: all
          type: string
      - name: slices
        in: query
        description: The slices of one or two columns in which the errors differ.
        schema:
          const: all
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchJson'
          text/csv:
            schema:
              type: string
              examples:
              - 'x,y

                -10,100

                -9,81

                -8,64

                -7,49

                -6,36

                -5,25

                -4,16

                -3,9

                -2,4

                -1,1

                0,0

                1,1

                2,4

                3,9

                4,16

                5,25

                6,36

                7,49

                8,64

                9,81

                10,100

                '
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                reference:
                  type: string
                  format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Any table or image, gzipped or not. The bytes tell the format.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchAnswer'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/plot:
    post:
      operationId: plot
      tags:
      - plots
      summary: Draw a plot, with its verdict and the regions that caused it.
      description: The headers `X-Verdict` and `X-P-Value` repeat what the picture states.
      parameters:
      - name: x
        in: query
        description: The column along x. Without `y`, the residuals are put against it.
        schema:
          type: string
      - name: y
        in: query
        description: The column along y.
        schema:
          type: string
      - name: fitted
        in: query
        description: The column of fitted values.
        schema:
          type: string
      - name: residuals
        in: query
        description: The column of residuals.
        schema:
          type: string
      - name: y_true
        in: query
        description: The column of observed responses.
        schema:
          type: string
      - name: y_pred
        in: query
        description: The column of predictions.
        schema:
          type: string
      - name: unit
        in: query
        description: A column, such as customer or day, whose rows are not independent.
        schema:
          type: string
      - name: weights
        in: query
        description: A column of precisions or exposures. R's is found by its name.
        schema:
          type: string
      - name: trials
        in: query
        description: A binomial response's number of trials, or their column.
        schema:
          anyOf:
          - maximum: 1000000000
            minimum: 1
            type: integer
          - type: string
      - name: family
        in: query
        description: The distribution that the model claims, if not recognised.
        schema:
          enum:
          - gaussian
          - binomial
          - poisson
          - negative_binomial
          - gamma
          - tweedie
          - quasipoisson
          - quasibinomial
          type: string
      - name: link
        in: query
        description: The scale of `fitted`, if not recognised.
        schema:
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - inverse
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, if not the first with a table.
        schema:
          type: string
      - name: time
        in: query
        description: The column that says when each row happened. For residuals it is the table's one column of dates.
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      - name: kind
        in: query
        description: What null means. It follows the columns, or what an image's panel shows.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate. The default is `0.05`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal. The default is `0.1`.
        schema:
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged. The default is `auto`.
        schema:
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at. The default is `0.5`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: monitor
        in: query
        description: A label for this check's metrics.
        schema:
          maxLength: 100
          minLength: 1
          type: string
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          items:
            enum:
            - shape
            - forest
            - points
            - diagnostics
            type: string
          type: array
        explode: false
      - name: design
        in: query
        description: How the points are drawn. The default suits the plot.
        schema:
          enum:
          - points
          - scatter
          - contour
          - heatmap
          - hexbin
          - qq
          - box
          - scagnostics
          type: string
      - name: format
        in: query
        description: The picture's format. The default is `png`.
        schema:
          enum:
          - png
          - svg
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PlotObject'
          text/csv:
            schema:
              type: string
              examples:
              - 'x,y

                -10,100

                -9,81

                -8,64

                -7,49

                -6,36

                -5,25

                -4,16

                -3,9

                -2,4

                -1,1

                0,0

                1,1

                2,4

                3,9

                4,16

                5,25

                6,36

                7,49

                8,64

                9,81

                10,100

                '
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                reference:
                  type: string
                  format: binary
          image/png:
            schema:
              type: string
              format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Any table or image, gzipped or not. The bytes tell the format.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            image/png:
              schema:
                type: string
                format: binary
            image/svg+xml:
              schema:
                type: string
                format: binary
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/report:
    post:
      operationId: report
      tags:
      - plots
      summary: Explain a verdict in one self-contained HTML page.
      description: It takes the bodies and options of `/v1/classify` and of its batches. The header `X-Verdict` repeats the
        verdict.
      parameters:
      - name: x
        in: query
        description: The column along x. Without `y`, the residuals are put against it.
        schema:
          type: string
      - name: y
        in: query
        description: The column along y.
        schema:
          type: string
      - name: fitted
        in: query
        description: The column of fitted values.
        schema:
          type: string
      - name: residuals
        in: query
        description: The column of residuals.
        schema:
          type: string
      - name: y_true
        in: query
        description: The column of observed responses.
        schema:
          type: string
      - name: y_pred
        in: query
        description: The column of predictions.
        schema:
          type: string
      - name: unit
        in: query
        description: A column, such as customer or day, whose rows are not independent.
        schema:
          type: string
      - name: weights
        in: query
        description: A column of precisions or exposures. R's is found by its name.
        schema:
          type: string
      - name: trials
        in: query
        description: A binomial response's number of trials, or their column.
        schema:
          anyOf:
          - maximum: 1000000000
            minimum: 1
            type: integer
          - type: string
      - name: family
        in: query
        description: The distribution that the model claims, if not recognised.
        schema:
          enum:
          - gaussian
          - binomial
          - poisson
          - negative_binomial
          - gamma
          - tweedie
          - quasipoisson
          - quasibinomial
          type: string
      - name: link
        in: query
        description: The scale of `fitted`, if not recognised.
        schema:
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - inverse
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, if not the first with a table.
        schema:
          type: string
      - name: time
        in: query
        description: The column that says when each row happened. For residuals it is the table's one column of dates.
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      - name: kind
        in: query
        description: What null means. It follows the columns, or what an image's panel shows.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate. The default is `0.05`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal. The default is `0.1`.
        schema:
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged. The default is `auto`.
        schema:
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at. The default is `0.5`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: monitor
        in: query
        description: A label for this check's metrics.
        schema:
          maxLength: 100
          minLength: 1
          type: string
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          items:
            enum:
            - shape
            - forest
            - points
            - diagnostics
            type: string
          type: array
        explode: false
      - name: group_by
        in: query
        description: One plot for each label of this column, or of several that are separated by commas. A numeric column
          with many values is cut into intervals.
        schema:
          type: string
      - name: pairs
        in: query
        description: One plot for each pair of numeric columns.
        schema:
          const: all
          type: string
      - name: against
        in: query
        description: The residuals against each other column.
        schema:
          const: all
          type: string
      - name: slices
        in: query
        description: The slices of one or two columns in which the errors differ.
        schema:
          const: all
          type: string
      - name: title
        in: query
        description: What the report is about, for its heading.
        schema:
          maxLength: 200
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchJson'
          text/csv:
            schema:
              type: string
              examples:
              - 'x,y

                -10,100

                -9,81

                -8,64

                -7,49

                -6,36

                -5,25

                -4,16

                -3,9

                -2,4

                -1,1

                0,0

                1,1

                2,4

                3,9

                4,16

                5,25

                6,36

                7,49

                8,64

                9,81

                10,100

                '
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                reference:
                  type: string
                  format: binary
          image/png:
            schema:
              type: string
              format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Any table or image, gzipped or not. The bytes tell the format.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            text/html:
              schema:
                type: string
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/lineup:
    post:
      operationId: lineup
      tags:
      - lineups
      summary: Hide a plot among null plots.
      description: A picture does not give the position away. To learn it, send the same request with `format=json` and the
        seed from the header `X-Lineup-Seed`. Panels of your own, as /v1/lineup/evaluate takes them, are drawn as they are.
      parameters:
      - name: x
        in: query
        description: The column along x. Without `y`, the residuals are put against it.
        schema:
          type: string
      - name: y
        in: query
        description: The column along y.
        schema:
          type: string
      - name: fitted
        in: query
        description: The column of fitted values.
        schema:
          type: string
      - name: residuals
        in: query
        description: The column of residuals.
        schema:
          type: string
      - name: y_true
        in: query
        description: The column of observed responses.
        schema:
          type: string
      - name: y_pred
        in: query
        description: The column of predictions.
        schema:
          type: string
      - name: unit
        in: query
        description: A column, such as customer or day, whose rows are not independent.
        schema:
          type: string
      - name: weights
        in: query
        description: A column of precisions or exposures. R's is found by its name.
        schema:
          type: string
      - name: trials
        in: query
        description: A binomial response's number of trials, or their column.
        schema:
          anyOf:
          - maximum: 1000000000
            minimum: 1
            type: integer
          - type: string
      - name: family
        in: query
        description: The distribution that the model claims, if not recognised.
        schema:
          enum:
          - gaussian
          - binomial
          - poisson
          - negative_binomial
          - gamma
          - tweedie
          - quasipoisson
          - quasibinomial
          type: string
      - name: link
        in: query
        description: The scale of `fitted`, if not recognised.
        schema:
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - inverse
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, if not the first with a table.
        schema:
          type: string
      - name: time
        in: query
        description: The column that says when each row happened. For residuals it is the table's one column of dates.
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      - name: kind
        in: query
        description: What null means. It follows the columns, or what an image's panel shows.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate. The default is `0.05`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal. The default is `0.1`.
        schema:
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged. The default is `auto`.
        schema:
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at. The default is `0.5`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: monitor
        in: query
        description: A label for this check's metrics.
        schema:
          maxLength: 100
          minLength: 1
          type: string
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          items:
            enum:
            - shape
            - forest
            - points
            - diagnostics
            type: string
          type: array
        explode: false
      - name: size
        in: query
        description: The number of panels. The default is `20`.
        schema:
          maximum: 100
          minimum: 2
          type: integer
      - name: null_method
        in: query
        description: How the nulls are made. The default suits the plot.
        schema:
          enum:
          - permute
          - rotate
          - parametric
          - bootstrap
          - distribution
          - simulations
          type: string
      - name: distribution
        in: query
        description: 'What `null_method=distribution` draws from: normal.'
        schema:
          enum:
          - normal
          - logistic
          - laplace
          - uniform
          - exponential
          - lognormal
          - gamma
          - poisson
          type: string
      - name: seed
        in: query
        description: Reproduces the lineup. The default follows from the data.
        schema:
          exclusiveMaximum: 9007199254740992
          minimum: 0
          type: integer
      - name: rorschach
        in: query
        description: Leave the data out, to learn what nulls look like. The default is `false`.
        schema:
          type: boolean
      - name: group
        in: query
        description: A column that colours the points, and that the nulls permute.
        schema:
          type: string
      - name: panel
        in: query
        description: The column that tells panels of your own apart.
        schema:
          type: string
      - name: position
        in: query
        description: 'With panels of your own: the data''s, from 1.'
        schema:
          minimum: 1
          type: integer
      - name: design
        in: query
        description: How a picture draws each panel.
        schema:
          enum:
          - points
          - scatter
          - contour
          - heatmap
          - hexbin
          - qq
          - box
          - scagnostics
          type: string
      - name: format
        in: query
        description: The panels' points, or their picture. The default is `json`.
        schema:
          enum:
          - json
          - png
          - svg
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PlotObject'
          text/csv:
            schema:
              type: string
              examples:
              - 'x,y

                -10,100

                -9,81

                -8,64

                -7,49

                -6,36

                -5,25

                -4,16

                -3,9

                -2,4

                -1,1

                0,0

                1,1

                2,4

                3,9

                4,16

                5,25

                6,36

                7,49

                8,64

                9,81

                10,100

                '
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                reference:
                  type: string
                  format: binary
          image/png:
            schema:
              type: string
              format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Any table or image, gzipped or not. The bytes tell the format.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lineup'
            image/png:
              schema:
                type: string
                format: binary
            image/svg+xml:
              schema:
                type: string
                format: binary
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/lineup/evaluate:
    post:
      operationId: evaluate_lineup
      tags:
      - lineups
      summary: Pick the panel with the most structure, and judge every panel.
      description: The panels come as a list of tables, as one table with a column that numbers them, or as one image of a
        grid.
      parameters:
      - name: x
        in: query
        description: The column along x. Without `y`, the residuals are put against it.
        schema:
          type: string
      - name: y
        in: query
        description: The column along y.
        schema:
          type: string
      - name: fitted
        in: query
        description: The column of fitted values.
        schema:
          type: string
      - name: residuals
        in: query
        description: The column of residuals.
        schema:
          type: string
      - name: y_true
        in: query
        description: The column of observed responses.
        schema:
          type: string
      - name: y_pred
        in: query
        description: The column of predictions.
        schema:
          type: string
      - name: unit
        in: query
        description: A column, such as customer or day, whose rows are not independent.
        schema:
          type: string
      - name: weights
        in: query
        description: A column of precisions or exposures. R's is found by its name.
        schema:
          type: string
      - name: trials
        in: query
        description: A binomial response's number of trials, or their column.
        schema:
          anyOf:
          - maximum: 1000000000
            minimum: 1
            type: integer
          - type: string
      - name: family
        in: query
        description: The distribution that the model claims, if not recognised.
        schema:
          enum:
          - gaussian
          - binomial
          - poisson
          - negative_binomial
          - gamma
          - tweedie
          - quasipoisson
          - quasibinomial
          type: string
      - name: link
        in: query
        description: The scale of `fitted`, if not recognised.
        schema:
          enum:
          - identity
          - log
          - logit
          - probit
          - cloglog
          - inverse
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, if not the first with a table.
        schema:
          type: string
      - name: time
        in: query
        description: The column that says when each row happened. For residuals it is the table's one column of dates.
        schema:
          type: string
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      - name: kind
        in: query
        description: What null means. It follows the columns, or what an image's panel shows.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate. The default is `0.05`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal. The default is `0.1`.
        schema:
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged. The default is `auto`.
        schema:
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at. The default is `0.5`.
        schema:
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: monitor
        in: query
        description: A label for this check's metrics.
        schema:
          maxLength: 100
          minLength: 1
          type: string
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          items:
            enum:
            - shape
            - forest
            - points
            - diagnostics
            type: string
          type: array
        explode: false
      - name: position
        in: query
        description: The data's panel, counted from 1.
        schema:
          minimum: 1
          type: integer
      - name: panel
        in: query
        description: 'In one table of all panels, the column that tells them apart: `.sample` or `panel`.'
        schema:
          type: string
      - name: group
        in: query
        description: A column of groups, whose mixing is then what is judged.
        schema:
          type: string
      - name: seed
        in: query
        description: Ignored.
        schema:
          type: integer
      - name: null_method
        in: query
        description: Ignored.
        schema:
          enum:
          - permute
          - rotate
          - parametric
          - bootstrap
          - distribution
          - simulations
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Panels'
          text/csv:
            schema:
              type: string
          multipart/form-data:
            schema:
              type: object
              required:
              - file
              properties:
                file:
                  type: string
                  format: binary
                reference:
                  type: string
                  format: binary
          image/png:
            schema:
              type: string
              format: binary
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: Any table or image, gzipped or not. The bytes tell the format.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/lineup/p-value:
    post:
      operationId: jury_p_value
      tags:
      - lineups
      summary: Turn the number of people who found the data into a p-value.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Jury'
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JuryVerdict'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/lineup/power:
    post:
      operationId: design_power
      tags:
      - lineups
      summary: Compare plot designs by how often viewers found the data.
      description: The counts are a table, in any format, with the columns `design`, `lineup`, `evaluations` and `detections`.
      parameters:
      - name: confidence
        in: query
        description: The intervals' coverage. The default is `0.95`.
        schema:
          maximum: 0.9999
          minimum: 0.5
          type: number
      - name: decimal
        in: query
        description: The decimal mark, where the table itself leaves it open.
        schema:
          enum:
          - point
          - comma
          type: string
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Counts'
          text/csv:
            schema:
              type: string
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Power'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '408':
          $ref: '#/components/responses/408'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
        '503':
          $ref: '#/components/responses/503'
  /v1/model:
    get:
      operationId: model
      tags:
      - status
      summary: Show the models' cards, the device in use and the limits.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Deployment'
        '401':
          $ref: '#/components/responses/401'
        '503':
          $ref: '#/components/responses/503'
  /metrics:
    get:
      operationId: metrics
      tags:
      - status
      summary: Give Prometheus the metrics of all workers.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            text/plain:
              schema:
                type: string
        '401':
          $ref: '#/components/responses/401'
        '503':
          $ref: '#/components/responses/503'
  /health/live:
    get:
      operationId: live
      tags:
      - status
      summary: Say that a worker answers.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /health/ready:
    get:
      operationId: ready
      tags:
      - status
      summary: Say that the service can classify.
      description: A worker takes no connection until it has opened the models and run a real inference.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /v2:
    get:
      operationId: server_metadata
      tags:
      - protocol
      summary: Name the server and the extensions that it speaks.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ServerMetadata'
        '401':
          $ref: '#/components/responses/protocol-401'
        '503':
          $ref: '#/components/responses/protocol-503'
  /v2/health/live:
    get:
      operationId: server_live
      tags:
      - protocol
      summary: Say that a worker answers.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Live'
  /v2/health/ready:
    get:
      operationId: server_ready
      tags:
      - protocol
      summary: Say that the service can classify.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Ready'
  /v2/models/{name}/versions/{version}:
    get:
      operationId: version_metadata
      tags:
      - protocol
      summary: List the model's tensors.
      description: The inputs are the least that make a plot. Any other columns, or an image, may take their place.
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: plotsignal
      - name: version
        in: path
        required: true
        schema:
          type: string
        example: '1'
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelMetadata'
        '401':
          $ref: '#/components/responses/protocol-401'
        '404':
          $ref: '#/components/responses/protocol-404'
        '503':
          $ref: '#/components/responses/protocol-503'
  /v2/models/{name}:
    get:
      operationId: model_metadata
      tags:
      - protocol
      summary: List the model's tensors.
      description: The inputs are the least that make a plot. Any other columns, or an image, may take their place.
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: plotsignal
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelMetadata'
        '401':
          $ref: '#/components/responses/protocol-401'
        '404':
          $ref: '#/components/responses/protocol-404'
        '503':
          $ref: '#/components/responses/protocol-503'
  /v2/models/{name}/versions/{version}/ready:
    get:
      operationId: version_ready
      tags:
      - protocol
      summary: Say that the model is ready.
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: plotsignal
      - name: version
        in: path
        required: true
        schema:
          type: string
        example: '1'
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelReady'
        '404':
          $ref: '#/components/responses/protocol-404'
  /v2/models/{name}/ready:
    get:
      operationId: model_ready
      tags:
      - protocol
      summary: Say that the model is ready.
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: plotsignal
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ModelReady'
        '404':
          $ref: '#/components/responses/protocol-404'
  /v2/models/{name}/versions/{version}/infer:
    post:
      operationId: version_infer
      tags:
      - protocol
      summary: Say whether a plot shows structure, from tensors and as tensors.
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: plotsignal
      - name: version
        in: path
        required: true
        schema:
          type: string
        example: '1'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InferenceRequest'
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The JSON, then the binary tensors. `Inference-Header-Content-Length` gives the JSON's length.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceResponse'
            application/octet-stream:
              schema:
                type: string
                format: binary
                description: The JSON, then the binary tensors. `Inference-Header-Content-Length` gives the JSON's length.
        '400':
          $ref: '#/components/responses/protocol-400'
        '401':
          $ref: '#/components/responses/protocol-401'
        '404':
          $ref: '#/components/responses/protocol-404'
        '408':
          $ref: '#/components/responses/protocol-408'
        '413':
          $ref: '#/components/responses/protocol-413'
        '415':
          $ref: '#/components/responses/protocol-415'
        '422':
          $ref: '#/components/responses/protocol-422'
        '503':
          $ref: '#/components/responses/protocol-503'
  /v2/models/{name}/infer:
    post:
      operationId: infer
      tags:
      - protocol
      summary: Say whether a plot shows structure, from tensors and as tensors.
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: plotsignal
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InferenceRequest'
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The JSON, then the binary tensors. `Inference-Header-Content-Length` gives the JSON's length.
      security:
      - {}
      - token: []
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InferenceResponse'
            application/octet-stream:
              schema:
                type: string
                format: binary
                description: The JSON, then the binary tensors. `Inference-Header-Content-Length` gives the JSON's length.
        '400':
          $ref: '#/components/responses/protocol-400'
        '401':
          $ref: '#/components/responses/protocol-401'
        '404':
          $ref: '#/components/responses/protocol-404'
        '408':
          $ref: '#/components/responses/protocol-408'
        '413':
          $ref: '#/components/responses/protocol-413'
        '415':
          $ref: '#/components/responses/protocol-415'
        '422':
          $ref: '#/components/responses/protocol-422'
        '503':
          $ref: '#/components/responses/protocol-503'
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed where PLOTSIGNAL_TOKEN is set.
  responses:
    '400':
      description: The body cannot be read.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '401':
      description: The service has a token, and the request lacks it.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      headers:
        WWW-Authenticate:
          required: true
          schema:
            type: string
            const: Bearer
    '408':
      description: The upload stalled.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '413':
      description: The input is over a limit.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '415':
      description: The body is in a format that is not read.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '422':
      description: The input was read, but cannot be answered as asked.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '503':
      description: The service is busy. `Retry-After` says when to come back.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      headers:
        Retry-After:
          description: In seconds.
          required: true
          schema:
            type: integer
    protocol-401:
      description: The service has a token, and the request lacks it.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
      headers:
        WWW-Authenticate:
          required: true
          schema:
            type: string
            const: Bearer
    protocol-503:
      description: The service is busy. `Retry-After` says when to come back.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
      headers:
        Retry-After:
          description: In seconds.
          required: true
          schema:
            type: integer
    protocol-404:
      description: There is no such model.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
    protocol-400:
      description: The body cannot be read.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
    protocol-408:
      description: The upload stalled.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
    protocol-413:
      description: The input is over a limit.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
    protocol-415:
      description: The body is in a format that is not read.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
    protocol-422:
      description: The input was read, but cannot be answered as asked.
      content:
        application/json:
          schema:
            $ref: '#/components/schemas/ProtocolError'
  schemas:
    Answer:
      description: Whether a plot shows structure.
      properties:
        verdict:
          enum:
          - signal
          - 'null'
          type: string
        signal:
          description: Whether the verdict is `signal`.
          type: boolean
        probabilities:
          $ref: '#/components/schemas/Probabilities'
        p_value:
          description: How often a null plot scores as high.
          type: number
        p_adjusted:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: The p-value adjusted for the other plots of a batch. The verdict then uses it.
        effect_size:
          description: From 0 to 1; the size of the correlation, for a Gaussian line.
          type: number
        pattern:
          enum:
          - none
          - linear
          - nonlinear
          - heteroskedastic
          - clusters
          - bias
          - non_normal
          - other
          - outliers
          - dispersion
          - zeros
          - stuck
          - out_of_range
          - missing
          type: string
        loss:
          anyOf:
          - $ref: '#/components/schemas/Loss'
          - type: 'null'
          default: null
          description: With predictions.
        direction:
          anyOf:
          - enum:
            - worse
            - better
            - different
            type: string
          - type: 'null'
          default: null
          description: For a signal against a reference.
        onset:
          anyOf:
          - $ref: '#/components/schemas/Onset'
          - type: 'null'
          default: null
          description: For a signal against a reference that begins within the batch, with `time`.
        features:
          anyOf:
          - $ref: '#/components/schemas/Features'
          - type: 'null'
          description: Null when the predictions are constant.
        input:
          $ref: '#/components/schemas/Input'
        model:
          $ref: '#/components/schemas/ModelUsed'
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
        shape:
          anyOf:
          - $ref: '#/components/schemas/Shape'
          - type: 'null'
          default: null
          description: 'With `include=shape`: the likeliest of 14 shapes.'
        forest:
          anyOf:
          - $ref: '#/components/schemas/Probabilities'
          - type: 'null'
          default: null
          description: 'With `include=forest`: the opinion of a random forest on the features.'
        points:
          anyOf:
          - $ref: '#/components/schemas/ImagePoints'
          - $ref: '#/components/schemas/Points'
          - type: 'null'
          default: null
          description: 'With `include=points`: the points judged.'
        diagnostics:
          anyOf:
          - $ref: '#/components/schemas/Diagnostics'
          - type: 'null'
          default: null
          description: 'With `include=diagnostics`: classical tests, outliers and advice.'
        panels:
          anyOf:
          - items:
              anyOf:
              - $ref: '#/components/schemas/JudgedPanel'
              - $ref: '#/components/schemas/SkippedPanel'
            type: array
          - type: 'null'
          default: null
          description: 'For an image of several panels: each one, in reading order. The other fields are then those of the
            panel with the strongest evidence, with `p_value` adjusted for the number judged.'
      required:
      - verdict
      - signal
      - probabilities
      - p_value
      - effect_size
      - pattern
      - features
      - input
      - model
      - warnings
      type: object
    BatchAnswer:
      properties:
        results:
          description: Signals, then nulls, each strongest first; then errors.
          items:
            anyOf:
            - $ref: '#/components/schemas/Judged'
            - $ref: '#/components/schemas/Refused'
          type: array
        summary:
          $ref: '#/components/schemas/Summary'
        warnings:
          description: On the batch as a whole, such as columns that were left out.
          items:
            $ref: '#/components/schemas/Notice'
          type: array
      required:
      - results
      - summary
      - warnings
      type: object
    BatchJson:
      additionalProperties: true
      description: A list of plots under `plots`, or one table to split. `reference` serves each plot that has none of its
        own.
      examples:
      - plots:
        - id: curve
          x:
          - -10
          - -9
          - -8
          - -7
          - -6
          - -5
          - -4
          - -3
          - -2
          - -1
          - 0
          - 1
          - 2
          - 3
          - 4
          - 5
          - 6
          - 7
          - 8
          - 9
          - 10
          y:
          - 100
          - 81
          - 64
          - 49
          - 36
          - 25
          - 16
          - 9
          - 4
          - 1
          - 0
          - 1
          - 4
          - 9
          - 16
          - 25
          - 36
          - 49
          - 64
          - 81
          - 100
      properties:
        points:
          anyOf:
          - items:
              anyOf:
              - additionalProperties:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: object
              - items:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: array
            type: array
          - additionalProperties:
              items:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          description: The rows, as records or as [x, y] pairs.
        image:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A plot image in base64, bare or as a data URL.
        reference:
          anyOf:
          - items:
              anyOf:
              - additionalProperties:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: object
              - items:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: array
            type: array
          - additionalProperties:
              items:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          description: The model's good days, with the same columns.
        plots:
          anyOf:
          - items:
              $ref: '#/components/schemas/ListedPlot'
            type: array
          - type: 'null'
          default: null
      type: object
    BoxCox:
      properties:
        power:
          description: From -2 to 2. 1 leaves the response as it is, and 0 is its logarithm.
          type: number
        interval:
          maxItems: 2
          minItems: 2
          prefixItems:
          - type: number
          - type: number
          type: array
      required:
      - power
      - interval
      type: object
    Condition:
      description: 'What a slice''s rows have in one column: `equals`, `min` and `max`, or `missing`.'
      properties:
        column:
          type: string
        equals:
          anyOf:
          - type: string
          - type: integer
          - type: number
          - type: 'null'
          default: null
          description: A label or a number.
        min:
          anyOf:
          - type: string
          - type: integer
          - type: number
          - type: 'null'
          default: null
          description: The least value among the rows. Dates are in ISO 8601.
        max:
          anyOf:
          - type: string
          - type: integer
          - type: number
          - type: 'null'
          default: null
          description: The greatest value among the rows.
        missing:
          anyOf:
          - const: true
            type: boolean
          - type: 'null'
          default: null
          description: The rows have no value.
      required:
      - column
      type: object
    Count:
      description: The viewers of one lineup in one design.
      properties:
        design:
          anyOf:
          - type: string
          - type: number
          - type: boolean
          examples:
          - hexbin
        lineup:
          anyOf:
          - type: string
          - type: number
          - type: boolean
          examples:
          - 1
        evaluations:
          anyOf:
          - type: integer
          - type: boolean
          examples:
          - 20
        detections:
          anyOf:
          - type: number
          - type: boolean
          description: A row for one viewer may have true or false.
          examples:
          - 12
      required:
      - design
      - lineup
      - evaluations
      - detections
      type: object
    Counts:
      properties:
        counts:
          items:
            $ref: '#/components/schemas/Count'
          type: array
      required:
      - counts
      type: object
    Deployment:
      properties:
        version:
          description: The version of the model behind the verdict.
          type: string
        device:
          type: string
        models:
          items:
            $ref: '#/components/schemas/ModelCard'
          type: array
        limits:
          $ref: '#/components/schemas/Limits'
      required:
      - version
      - device
      - models
      - limits
      type: object
    DesignPower:
      properties:
        design:
          type: string
        power:
          description: The share of viewers who find the data, averaged over the lineups.
          type: number
        interval:
          maxItems: 2
          minItems: 2
          prefixItems:
          - type: number
          - type: number
          type: array
        lineups:
          type: integer
        evaluations:
          type: integer
      required:
      - design
      - power
      - interval
      - lineups
      - evaluations
      type: object
    Diagnostics:
      description: What classical statistics makes of a least-squares line through the plot. What does not apply is null.
      properties:
        slope:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
        reset:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
        breusch_pagan:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
        normality:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
        lack_of_fit:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
          description: Where values of x repeat.
        dispersion:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
          default: null
          description: 'For counts of a known family: Pearson''s mean square, with a score test.'
        zeros:
          anyOf:
          - $ref: '#/components/schemas/Test'
          - type: 'null'
          default: null
          description: 'For counts of a known family: the zeros over those expected, with a score test.'
        outliers:
          description: The ten worst, at most.
          items:
            $ref: '#/components/schemas/Outlier'
          type: array
        outlier_count:
          type: integer
        box_cox:
          anyOf:
          - $ref: '#/components/schemas/BoxCox'
          - type: 'null'
          description: Where the response is known and positive.
        distance_correlation:
          anyOf:
          - type: number
          - type: 'null'
        stringy:
          anyOf:
          - type: number
          - type: 'null'
          description: The spanning tree's diameter over its length.
        advice:
          description: What to try next.
          type: string
      required:
      - slope
      - reset
      - breusch_pagan
      - normality
      - lack_of_fit
      - outliers
      - outlier_count
      - box_cox
      - distance_correlation
      - stringy
      - advice
      type: object
    Difference:
      properties:
        designs:
          maxItems: 2
          minItems: 2
          prefixItems:
          - type: string
          - type: string
          type: array
        difference:
          description: The first design's power less the second's.
          type: number
        interval:
          maxItems: 2
          minItems: 2
          prefixItems:
          - type: number
          - type: number
          type: array
        p_value:
          description: Two-sided, and not adjusted for the other pairs.
          type: number
        shared_lineups:
          type: integer
      required:
      - designs
      - difference
      - interval
      - p_value
      - shared_lineups
      type: object
    Evaluation:
      description: The classifier's view of a lineup. Panels are counted from 1, in reading order.
      properties:
        pick:
          description: The panel that is furthest from its null.
          type: integer
        ranking:
          description: The panels that were judged, from the most structured to the least.
          items:
            type: integer
          type: array
        p_value:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: 'With `position`: the share of the panels that score at least as high as that one.'
        panels:
          description: Each panel's own answer. Any number of them may be signal.
          items:
            anyOf:
            - $ref: '#/components/schemas/Answer'
            - $ref: '#/components/schemas/Unjudged'
          type: array
      required:
      - pick
      - ranking
      - panels
      type: object
    Features:
      description: The nine scagnostics, each from 0 to 1, and Pearson's correlation.
      properties:
        outlying:
          type: number
        skewed:
          type: number
        clumpy:
          type: number
        sparse:
          type: number
        striated:
          type: number
        convex:
          type: number
        skinny:
          type: number
        stringy:
          type: number
        monotonic:
          type: number
        correlation:
          type: number
      required:
      - outlying
      - skewed
      - clumpy
      - sparse
      - striated
      - convex
      - skinny
      - stringy
      - monotonic
      - correlation
      type: object
    Health:
      properties:
        status:
          const: ok
          default: ok
          type: string
      type: object
    ImagePoints:
      description: '`x` and `y` are the image''s pixels, with y down.'
      properties:
        x:
          items:
            type: number
          type: array
        y:
          items:
            type: number
          type: array
        data_x:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          description: In the units of the x axis. Null if it cannot be read for sure.
        data_y:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          description: In the units of the y axis. Null if it cannot be read for sure.
      required:
      - x
      - y
      - data_x
      - data_y
      type: object
    InferenceRequest:
      examples:
      - inputs:
        - data:
          - 0
          - 1
          - 2
          - 3
          - 4
          - 5
          - 6
          - 7
          - 8
          - 9
          - 10
          - 11
          datatype: FP64
          name: x
          shape:
          - 12
        - data:
          - 0
          - 1
          - 4
          - 9
          - 16
          - 25
          - 36
          - 49
          - 64
          - 81
          - 100
          - 121
          datatype: FP64
          name: y
          shape:
          - 12
      properties:
        id:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        parameters:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          description: The options of `/v1/classify`.
        inputs:
          items:
            $ref: '#/components/schemas/InputTensor'
          minItems: 1
          type: array
        outputs:
          anyOf:
          - items:
              $ref: '#/components/schemas/RequestedOutput'
            maxItems: 100
            type: array
          - type: 'null'
          default: null
      required:
      - inputs
      type: object
    InferenceResponse:
      properties:
        model_name:
          default: plotsignal
          type: string
        model_version:
          type: string
        id:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: The id of the request.
        outputs:
          description: Named like the fields of the answer of `/v1/classify`.
          items:
            $ref: '#/components/schemas/OutputTensor'
          type: array
      required:
      - model_version
      - outputs
      type: object
    Input:
      description: How the request was read.
      properties:
        source:
          enum:
          - points
          - image
          type: string
        kind:
          description: The last three are recognised in images alone.
          enum:
          - scatter
          - residual
          - qq
          - scale_location
          - leverage
          - actual_vs_predicted
          type: string
        judge:
          anyOf:
          - enum:
            - distribution
            - mean
            - quantile
            type: string
          - type: 'null'
          description: What the residuals were judged by; null where none were judged.
        family:
          anyOf:
          - enum:
            - gaussian
            - binomial
            - poisson
            - negative_binomial
            - gamma
            - tweedie
            - quasipoisson
            - quasibinomial
            type: string
          - type: 'null'
          default: null
          description: The model's family, as declared or recognised.
        link:
          anyOf:
          - enum:
            - identity
            - log
            - logit
            - probit
            - cloglog
            - inverse
            type: string
          - type: 'null'
          default: null
          description: The model's link, as declared or recognised.
        n:
          description: The rows that were judged.
          type: integer
        dropped:
          description: Rows left out for a missing or infinite value.
          type: integer
        columns:
          additionalProperties:
            type: string
          description: From each role to the column that filled it.
          type: object
      required:
      - source
      - kind
      - judge
      - n
      - dropped
      - columns
      type: object
    InputTensor:
      properties:
        name:
          description: A column's name, `reference.` and a column's name, `points`, or `image`.
          type: string
        shape:
          items:
            minimum: 0
            type: integer
          maxItems: 8
          type: array
        datatype:
          enum:
          - BOOL
          - UINT8
          - UINT16
          - UINT32
          - UINT64
          - INT8
          - INT16
          - INT32
          - INT64
          - FP16
          - FP32
          - FP64
          - BYTES
          type: string
        parameters:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
        data:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: Left out of a binary tensor.
      required:
      - name
      - shape
      - datatype
      type: object
    Judged:
      description: One plot's answer. Its verdict rests on `p_adjusted`.
      properties:
        id:
          anyOf:
          - type: string
          - type: integer
          - type: number
          description: The plot's `id`, the label of a group or class, a column's name, `y~x`, or a slice in words.
        slice:
          anyOf:
          - items:
              $ref: '#/components/schemas/Condition'
            type: array
          - type: 'null'
          default: null
          description: 'With `slices=all`: the conditions that its rows meet. It is empty for the rows that no other result
            holds.'
        verdict:
          enum:
          - signal
          - 'null'
          type: string
        signal:
          description: Whether the verdict is `signal`.
          type: boolean
        probabilities:
          $ref: '#/components/schemas/Probabilities'
        p_value:
          description: How often a null plot scores as high.
          type: number
        p_adjusted:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: The p-value adjusted for the other plots of a batch. The verdict then uses it.
        effect_size:
          description: From 0 to 1; the size of the correlation, for a Gaussian line.
          type: number
        pattern:
          enum:
          - none
          - linear
          - nonlinear
          - heteroskedastic
          - clusters
          - bias
          - non_normal
          - other
          - outliers
          - dispersion
          - zeros
          - stuck
          - out_of_range
          - missing
          type: string
        loss:
          anyOf:
          - $ref: '#/components/schemas/Loss'
          - type: 'null'
          default: null
          description: With predictions.
        direction:
          anyOf:
          - enum:
            - worse
            - better
            - different
            type: string
          - type: 'null'
          default: null
          description: For a signal against a reference.
        onset:
          anyOf:
          - $ref: '#/components/schemas/Onset'
          - type: 'null'
          default: null
          description: For a signal against a reference that begins within the batch, with `time`.
        features:
          anyOf:
          - $ref: '#/components/schemas/Features'
          - type: 'null'
          description: Null when the predictions are constant.
        input:
          $ref: '#/components/schemas/Input'
        model:
          $ref: '#/components/schemas/ModelUsed'
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
        shape:
          anyOf:
          - $ref: '#/components/schemas/Shape'
          - type: 'null'
          default: null
          description: 'With `include=shape`: the likeliest of 14 shapes.'
        forest:
          anyOf:
          - $ref: '#/components/schemas/Probabilities'
          - type: 'null'
          default: null
          description: 'With `include=forest`: the opinion of a random forest on the features.'
        points:
          anyOf:
          - $ref: '#/components/schemas/ImagePoints'
          - $ref: '#/components/schemas/Points'
          - type: 'null'
          default: null
          description: 'With `include=points`: the points judged.'
        diagnostics:
          anyOf:
          - $ref: '#/components/schemas/Diagnostics'
          - type: 'null'
          default: null
          description: 'With `include=diagnostics`: classical tests, outliers and advice.'
        panels:
          anyOf:
          - items:
              anyOf:
              - $ref: '#/components/schemas/JudgedPanel'
              - $ref: '#/components/schemas/SkippedPanel'
            type: array
          - type: 'null'
          default: null
          description: 'For an image of several panels: each one, in reading order. The other fields are then those of the
            panel with the strongest evidence, with `p_value` adjusted for the number judged.'
      required:
      - id
      - verdict
      - signal
      - probabilities
      - p_value
      - effect_size
      - pattern
      - features
      - input
      - model
      - warnings
      type: object
    JudgedPanel:
      description: One panel's answer. Its verdict rests on `p_adjusted`.
      properties:
        box:
          description: Left, top, right and bottom, in the image's pixels.
          maxItems: 4
          minItems: 4
          prefixItems:
          - type: number
          - type: number
          - type: number
          - type: number
          type: array
        title:
          anyOf:
          - type: string
          - type: 'null'
        kind:
          anyOf:
          - enum:
            - scatter
            - residual
            - qq
            - scale_location
            - leverage
            - actual_vs_predicted
            type: string
          - type: 'null'
          description: Null for another kind of chart.
        verdict:
          enum:
          - signal
          - 'null'
          type: string
        signal:
          description: Whether the verdict is `signal`.
          type: boolean
        probabilities:
          $ref: '#/components/schemas/Probabilities'
        p_value:
          description: How often a null plot scores as high.
          type: number
        p_adjusted:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: The p-value adjusted for the other plots of a batch. The verdict then uses it.
        effect_size:
          description: From 0 to 1; the size of the correlation, for a Gaussian line.
          type: number
        pattern:
          enum:
          - none
          - linear
          - nonlinear
          - heteroskedastic
          - clusters
          - bias
          - non_normal
          - other
          - outliers
          - dispersion
          - zeros
          - stuck
          - out_of_range
          - missing
          type: string
        loss:
          anyOf:
          - $ref: '#/components/schemas/Loss'
          - type: 'null'
          default: null
          description: With predictions.
        direction:
          anyOf:
          - enum:
            - worse
            - better
            - different
            type: string
          - type: 'null'
          default: null
          description: For a signal against a reference.
        onset:
          anyOf:
          - $ref: '#/components/schemas/Onset'
          - type: 'null'
          default: null
          description: For a signal against a reference that begins within the batch, with `time`.
        features:
          anyOf:
          - $ref: '#/components/schemas/Features'
          - type: 'null'
          description: Null when the predictions are constant.
        input:
          $ref: '#/components/schemas/Input'
        model:
          $ref: '#/components/schemas/ModelUsed'
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
        shape:
          anyOf:
          - $ref: '#/components/schemas/Shape'
          - type: 'null'
          default: null
          description: 'With `include=shape`: the likeliest of 14 shapes.'
        forest:
          anyOf:
          - $ref: '#/components/schemas/Probabilities'
          - type: 'null'
          default: null
          description: 'With `include=forest`: the opinion of a random forest on the features.'
        points:
          anyOf:
          - $ref: '#/components/schemas/ImagePoints'
          - $ref: '#/components/schemas/Points'
          - type: 'null'
          default: null
          description: 'With `include=points`: the points judged.'
        diagnostics:
          anyOf:
          - $ref: '#/components/schemas/Diagnostics'
          - type: 'null'
          default: null
          description: 'With `include=diagnostics`: classical tests, outliers and advice.'
        panels:
          anyOf:
          - items:
              anyOf:
              - $ref: '#/components/schemas/JudgedPanel'
              - $ref: '#/components/schemas/SkippedPanel'
            type: array
          - type: 'null'
          default: null
          description: 'For an image of several panels: each one, in reading order. The other fields are then those of the
            panel with the strongest evidence, with `p_value` adjusted for the number judged.'
      required:
      - box
      - title
      - kind
      - verdict
      - signal
      - probabilities
      - p_value
      - effect_size
      - pattern
      - features
      - input
      - model
      - warnings
      type: object
    Jury:
      additionalProperties: false
      description: How many people found the data's panel.
      properties:
        evaluations:
          description: People who saw the lineup.
          examples:
          - 11
          maximum: 1000000
          minimum: 1
          type: integer
        detections:
          description: Those who picked the data. Someone who picked k panels counts 1/k.
          examples:
          - 4
          minimum: 0
          type: number
        size:
          default: 20
          description: The number of panels.
          maximum: 10000
          minimum: 2
          type: integer
        dirichlet_alpha:
          anyOf:
          - maximum: 1000000.0
            minimum: 1.0e-06
            type: number
          - type: 'null'
          default: null
          description: How alike the panels are in appeal, if all saw the same lineup.
      required:
      - evaluations
      - detections
      type: object
    JuryVerdict:
      properties:
        p_value:
          description: The chance of at least so many detections, were the data null.
          type: number
        method:
          enum:
          - binomial
          - beta-binomial
          type: string
      required:
      - p_value
      - method
      type: object
    Limits:
      description: What one request may hold.
      properties:
        min_points:
          default: 10
          description: The fewest points that get a verdict.
          minimum: 10
          type: integer
        max_points:
          default: 2000000
          description: The most rows of a table.
          exclusiveMinimum: 0
          type: integer
        max_columns:
          default: 10000
          description: The most columns of a table.
          exclusiveMinimum: 0
          type: integer
        max_body_bytes:
          default: 134217728
          description: The largest body, both as sent and once inflated.
          exclusiveMinimum: 0
          type: integer
        max_json_values:
          default: 8000000
          description: The most values in a JSON body, counted before parsing.
          exclusiveMinimum: 0
          type: integer
        max_batch_plots:
          default: 1000
          description: The most plots of a batch.
          exclusiveMinimum: 0
          type: integer
        max_batch_points:
          default: 50000000
          description: The most points of a batch, over all its plots and their references.
          exclusiveMinimum: 0
          type: integer
        max_pixels:
          default: 40000000
          description: The largest image.
          exclusiveMinimum: 0
          type: integer
      type: object
    Lineup:
      description: A plot among null plots.
      properties:
        panels:
          items:
            $ref: '#/components/schemas/Panel-Output'
          type: array
        position:
          anyOf:
          - type: integer
          - type: 'null'
          description: The data's panel, counted from 1. Null in a Rorschach lineup.
        seed:
          type: integer
        null_method:
          enum:
          - permute
          - rotate
          - parametric
          - bootstrap
          - distribution
          - simulations
          type: string
        kind:
          enum:
          - scatter
          - residual
          - qq
          type: string
        judge:
          anyOf:
          - enum:
            - distribution
            - mean
            - quantile
            type: string
          - type: 'null'
          default: null
          description: 'For residuals: what is null in the other panels.'
        tau:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: With `judge=quantile`.
        family:
          anyOf:
          - enum:
            - gaussian
            - binomial
            - poisson
            - negative_binomial
            - gamma
            - tweedie
            - quasipoisson
            - quasibinomial
            type: string
          - type: 'null'
          default: null
          description: The family that the other panels' responses were drawn from.
        link:
          anyOf:
          - enum:
            - identity
            - log
            - logit
            - probit
            - cloglog
            - inverse
            type: string
          - type: 'null'
          default: null
          description: With `family`.
      required:
      - panels
      - position
      - seed
      - null_method
      - kind
      type: object
    ListedPlot:
      additionalProperties: true
      description: A plot, as a single request would send it. Its own options outrank those of the batch.
      examples:
      - x:
        - -10
        - -9
        - -8
        - -7
        - -6
        - -5
        - -4
        - -3
        - -2
        - -1
        - 0
        - 1
        - 2
        - 3
        - 4
        - 5
        - 6
        - 7
        - 8
        - 9
        - 10
        y:
        - 100
        - 81
        - 64
        - 49
        - 36
        - 25
        - 16
        - 9
        - 4
        - 1
        - 0
        - 1
        - 4
        - 9
        - 16
        - 25
        - 36
        - 49
        - 64
        - 81
        - 100
      properties:
        points:
          anyOf:
          - items:
              anyOf:
              - additionalProperties:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: object
              - items:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: array
            type: array
          - additionalProperties:
              items:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          description: The rows, as records or as [x, y] pairs.
        image:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A plot image in base64, bare or as a data URL.
        reference:
          anyOf:
          - items:
              anyOf:
              - additionalProperties:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: object
              - items:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: array
            type: array
          - additionalProperties:
              items:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          description: The model's good days, with the same columns.
        id:
          anyOf:
          - type: string
          - type: number
          - type: 'null'
          default: null
          description: Names the result. It is the position, from 1, if left out.
      type: object
    Live:
      properties:
        live:
          default: true
          type: boolean
      type: object
    Loss:
      description: 'The size of the errors: the Brier score for a 0/1 response, and otherwise the mean absolute error.'
      properties:
        metric:
          enum:
          - mean_absolute_error
          - brier_score
          type: string
        value:
          type: number
        reference:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: The reference's loss.
        ratio:
          anyOf:
          - type: number
          - type: 'null'
          default: null
          description: '`value` over `reference`.'
      required:
      - metric
      - value
      type: object
    Measurement:
      description: A plot's features, without a verdict.
      properties:
        features:
          anyOf:
          - $ref: '#/components/schemas/Features'
          - type: 'null'
          description: Null when the predictions are constant.
        input:
          $ref: '#/components/schemas/Input'
      required:
      - features
      - input
      type: object
    ModelCard:
      properties:
        name:
          type: string
        version:
          type: string
        labels:
          items:
            type: string
          type: array
        card:
          description: Its training data, figures and blind spots, in Markdown.
          type: string
      required:
      - name
      - version
      - labels
      - card
      type: object
    ModelMetadata:
      properties:
        name:
          type: string
        versions:
          items:
            type: string
          type: array
        platform:
          type: string
        inputs:
          items:
            $ref: '#/components/schemas/TensorMetadata'
          type: array
        outputs:
          items:
            $ref: '#/components/schemas/TensorMetadata'
          type: array
      required:
      - name
      - versions
      - platform
      - inputs
      - outputs
      type: object
    ModelReady:
      properties:
        ready:
          default: true
          type: boolean
        name:
          type: string
      required:
      - name
      type: object
    ModelUsed:
      properties:
        version:
          type: string
        device:
          type: string
      required:
      - version
      - device
      type: object
    Notice:
      description: A warning that travels with the answer.
      properties:
        code:
          type: string
        detail:
          type: string
      required:
      - code
      - detail
      type: object
    Onset:
      description: When a change began, in ISO 8601; or in the caller's own numbers, if `time` names a column of those.
      properties:
        time:
          anyOf:
          - type: string
          - type: number
        earliest:
          anyOf:
          - type: string
          - type: number
          description: The start of a 95% interval.
        latest:
          anyOf:
          - type: string
          - type: number
          description: Its end.
      required:
      - time
      - earliest
      - latest
      type: object
    Outlier:
      properties:
        row:
          anyOf:
          - type: integer
          - type: 'null'
          description: Counted from 1, below the header. Null for an image.
        x:
          anyOf:
          - type: number
          - type: string
        y:
          type: number
        t:
          description: The externally studentised residual; outside least squares, a robust z.
          type: number
        p_adjusted:
          description: Its p-value, times the number of points.
          type: number
      required:
      - row
      - x
      - y
      - t
      - p_adjusted
      type: object
    OutputTensor:
      properties:
        name:
          type: string
        shape:
          items:
            type: integer
          type: array
        datatype:
          enum:
          - BOOL
          - UINT8
          - UINT16
          - UINT32
          - UINT64
          - INT8
          - INT16
          - INT32
          - INT64
          - FP16
          - FP32
          - FP64
          - BYTES
          type: string
        parameters:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
          description: The `binary_data_size` of a binary tensor.
        data:
          anyOf:
          - items: {}
            type: array
          - type: 'null'
          default: null
          description: Left out of a binary tensor.
      required:
      - name
      - shape
      - datatype
      type: object
    Panel-Input:
      description: Points from left to right. Times are in ISO 8601.
      properties:
        x:
          anyOf:
          - items:
              type: number
            type: array
          - items:
              type: string
            type: array
        y:
          items:
            type: number
          type: array
        group:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          default: null
          description: 'With `group`: each point''s label.'
        trials:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          default: null
          description: 'For a binomial model: each point''s trials.'
        weights:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          default: null
          description: 'For another family: each point''s weight.'
        reference:
          anyOf:
          - $ref: '#/components/schemas/Panel-Input'
          - type: 'null'
          default: null
          description: 'With a reference: the rows that serve as this panel''s.'
      required:
      - x
      - y
      type: object
    Panel-Output:
      description: Points from left to right. Times are in ISO 8601.
      properties:
        x:
          anyOf:
          - items:
              type: number
            type: array
          - items:
              type: string
            type: array
        y:
          items:
            type: number
          type: array
        group:
          anyOf:
          - items:
              type: string
            type: array
          - type: 'null'
          default: null
          description: 'With `group`: each point''s label.'
        trials:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          default: null
          description: 'For a binomial model: each point''s trials.'
        weights:
          anyOf:
          - items:
              type: number
            type: array
          - type: 'null'
          default: null
          description: 'For another family: each point''s weight.'
        reference:
          anyOf:
          - $ref: '#/components/schemas/Panel-Output'
          - type: 'null'
          default: null
          description: 'With a reference: the rows that serve as this panel''s.'
      required:
      - x
      - y
      type: object
    Panels:
      additionalProperties: true
      description: Tables of points, one a panel. Options may stand beside them.
      properties:
        panels:
          items:
            anyOf:
            - $ref: '#/components/schemas/Panel-Input'
            - $ref: '#/components/schemas/Points'
          type: array
      required:
      - panels
      type: object
    PlotObject:
      additionalProperties: true
      description: 'Columns as arrays under their names, or rows under `points`, or an image. Options may stand beside them.


        A bare array of rows is read too. It is left out of this schema, since client generators cannot use such a union.'
      examples:
      - x:
        - -10
        - -9
        - -8
        - -7
        - -6
        - -5
        - -4
        - -3
        - -2
        - -1
        - 0
        - 1
        - 2
        - 3
        - 4
        - 5
        - 6
        - 7
        - 8
        - 9
        - 10
        y:
        - 100
        - 81
        - 64
        - 49
        - 36
        - 25
        - 16
        - 9
        - 4
        - 1
        - 0
        - 1
        - 4
        - 9
        - 16
        - 25
        - 36
        - 49
        - 64
        - 81
        - 100
      properties:
        points:
          anyOf:
          - items:
              anyOf:
              - additionalProperties:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: object
              - items:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: array
            type: array
          - additionalProperties:
              items:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          description: The rows, as records or as [x, y] pairs.
        image:
          anyOf:
          - type: string
          - type: 'null'
          default: null
          description: A plot image in base64, bare or as a data URL.
        reference:
          anyOf:
          - items:
              anyOf:
              - additionalProperties:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: object
              - items:
                  anyOf:
                  - type: number
                  - type: string
                  - type: boolean
                  - type: 'null'
                type: array
            type: array
          - additionalProperties:
              items:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: array
            type: object
          - type: 'null'
          default: null
          description: The model's good days, with the same columns.
      type: object
    Points:
      properties:
        x:
          items:
            type: number
          type: array
        y:
          items:
            type: number
          type: array
      required:
      - x
      - y
      type: object
    Power:
      description: Designs from the most powerful to the least, and each pair of them.
      properties:
        designs:
          items:
            $ref: '#/components/schemas/DesignPower'
          type: array
        differences:
          items:
            $ref: '#/components/schemas/Difference'
          type: array
        warnings:
          items:
            $ref: '#/components/schemas/Notice'
          type: array
      required:
      - designs
      - differences
      - warnings
      type: object
    Probabilities:
      description: The chances of structure and of none, from even prior odds. They sum to 1.
      properties:
        signal:
          type: number
        'null':
          type: number
      required:
      - signal
      - 'null'
      type: object
    Problem:
      description: Why there is no answer.
      properties:
        type:
          default: about:blank
          type: string
        title:
          type: string
        status:
          type: integer
        code:
          description: A stable name for programs, such as `too_few_points`.
          type: string
        detail:
          description: What arrived, and what to change.
          type: string
      required:
      - title
      - status
      - code
      - detail
      type: object
    ProtocolError:
      description: Why there is no answer, in the Open Inference Protocol.
      properties:
        error:
          description: The code, a colon, and the detail.
          type: string
      required:
      - error
      type: object
    Ready:
      properties:
        ready:
          default: true
          type: boolean
      type: object
    Refusal:
      description: Why one plot of many was not judged.
      properties:
        status:
          type: integer
        code:
          type: string
        detail:
          type: string
      required:
      - status
      - code
      - detail
      type: object
    Refused:
      description: A plot that could not be judged.
      properties:
        id:
          anyOf:
          - type: string
          - type: integer
          - type: number
          description: The plot's `id`, the label of a group or class, a column's name, `y~x`, or a slice in words.
        slice:
          anyOf:
          - items:
              $ref: '#/components/schemas/Condition'
            type: array
          - type: 'null'
          default: null
          description: 'With `slices=all`: the conditions that its rows meet. It is empty for the rows that no other result
            holds.'
        error:
          $ref: '#/components/schemas/Refusal'
        judged_in:
          anyOf:
          - type: string
          - type: integer
          - type: number
          - type: 'null'
          default: null
          description: 'For a segment that is too small: the result that judges its rows. It fails no check.'
      required:
      - id
      - error
      type: object
    RequestedOutput:
      properties:
        name:
          type: string
        parameters:
          anyOf:
          - additionalProperties: true
            type: object
          - type: 'null'
          default: null
      required:
      - name
      type: object
    ServerMetadata:
      properties:
        name:
          type: string
        version:
          type: string
        extensions:
          items:
            type: string
          type: array
      required:
      - name
      - version
      - extensions
      type: object
    Shape:
      properties:
        label:
          type: string
        probabilities:
          additionalProperties:
            type: number
          type: object
      required:
      - label
      - probabilities
      type: object
    SkippedPanel:
      description: A panel that was not judged.
      properties:
        box:
          description: Left, top, right and bottom, in the image's pixels.
          maxItems: 4
          minItems: 4
          prefixItems:
          - type: number
          - type: number
          - type: number
          - type: number
          type: array
        title:
          anyOf:
          - type: string
          - type: 'null'
        kind:
          anyOf:
          - enum:
            - scatter
            - residual
            - qq
            - scale_location
            - leverage
            - actual_vs_predicted
            type: string
          - type: 'null'
          description: Null for another kind of chart.
        error:
          $ref: '#/components/schemas/Refusal'
      required:
      - box
      - title
      - kind
      - error
      type: object
    Summary:
      description: How many results there are of each sort.
      properties:
        signal:
          type: integer
        'null':
          type: integer
        error:
          type: integer
      required:
      - signal
      - 'null'
      - error
      type: object
    TensorMetadata:
      properties:
        name:
          type: string
        datatype:
          enum:
          - BOOL
          - UINT8
          - UINT16
          - UINT32
          - UINT64
          - INT8
          - INT16
          - INT32
          - INT64
          - FP16
          - FP32
          - FP64
          - BYTES
          type: string
        shape:
          items:
            type: integer
          type: array
      required:
      - name
      - datatype
      - shape
      type: object
    Test:
      properties:
        name:
          type: string
        statistic:
          type: number
        p_value:
          type: number
      required:
      - name
      - statistic
      - p_value
      type: object
    Unjudged:
      description: A panel of an image in which too little could be seen.
      properties:
        error:
          $ref: '#/components/schemas/Refusal'
      required:
      - error
      type: object
