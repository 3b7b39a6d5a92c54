openapi: 3.1.0
info:
  title: plotsignal
  version: 1.0.0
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
        description: What null means. It follows the columns, and is `scatter` for images.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate.
        schema:
          default: 0.05
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal.
        schema:
          default: 0.1
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged.
        schema:
          default: auto
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at.
        schema:
          default: 0.5
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          default: []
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
              $ref: '#/components/schemas/PlotJson'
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
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
        '400':
          $ref: '#/components/responses/400'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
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
        description: What null means. It follows the columns, and is `scatter` for images.
        schema:
          enum:
          - scatter
          - residual
          - qq
          type: string
      - name: alpha
        in: query
        description: The verdict's false-alarm rate.
        schema:
          default: 0.05
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: min_effect
        in: query
        description: Clearly weaker structure is not signal.
        schema:
          default: 0.1
          exclusiveMaximum: 1
          minimum: 0
          type: number
      - name: judge
        in: query
        description: Which property of the residuals is judged.
        schema:
          default: auto
          enum:
          - auto
          - distribution
          - mean
          - quantile
          type: string
      - name: tau
        in: query
        description: The quantile that `judge=quantile` looks at.
        schema:
          default: 0.5
          exclusiveMaximum: 1
          exclusiveMinimum: 0
          type: number
      - name: include
        in: query
        description: Extra fields of the answer, separated by commas.
        schema:
          default: []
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
              $ref: '#/components/schemas/PlotJson'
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
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Measurement'
        '400':
          $ref: '#/components/responses/400'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '422':
          $ref: '#/components/responses/422'
  /v1/model:
    get:
      operationId: model
      tags:
      - status
      summary: Show the models' cards, the device in use and the limits.
      responses:
        '200':
          description: The answer.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Deployment'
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
components:
  responses:
    '400':
      description: The body cannot be read.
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
          type: string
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
          - $ref: '#/components/schemas/Points'
          - type: 'null'
          default: null
          description: 'With `include=points`: the points judged. An image''s are in its pixels, y down.'
        diagnostics:
          anyOf:
          - $ref: '#/components/schemas/Diagnostics'
          - type: 'null'
          default: null
          description: 'With `include=diagnostics`: classical tests, outliers and advice.'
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
      title: Answer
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
      title: BoxCox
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
      title: Deployment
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
      title: Diagnostics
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
      title: Features
      type: object
    Health:
      properties:
        status:
          const: ok
          default: ok
          type: string
      title: Health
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
          description: What the residuals were judged by; null where none were judged.
        n:
          description: Points used.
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
      title: Input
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
        max_pixels:
          default: 40000000
          description: The largest image.
          exclusiveMinimum: 0
          type: integer
      title: Limits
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
      title: Measurement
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
      title: ModelCard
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
      title: ModelUsed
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
      title: Notice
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
          description: The externally studentised residual.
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
      title: Outlier
      type: object
    PlotJson:
      anyOf:
      - $ref: '#/components/schemas/PlotObject'
      - items:
          additionalProperties:
            anyOf:
            - type: number
            - type: string
            - type: boolean
            - type: 'null'
          type: object
        type: array
      - items:
          items:
            anyOf:
            - type: number
            - type: string
            - type: boolean
            - type: 'null'
          type: array
        type: array
      description: A table, as an object or as an array of rows.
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
      title: PlotJson
    PlotObject:
      additionalProperties: true
      description: Columns as arrays under their names, or rows under `points`, or an image. Options may stand beside them.
      properties:
        points:
          anyOf:
          - items:
              additionalProperties:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: object
            type: array
          - items:
              items:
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
              additionalProperties:
                anyOf:
                - type: number
                - type: string
                - type: boolean
                - type: 'null'
              type: object
            type: array
          - items:
              items:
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
      title: PlotObject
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
      title: Points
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
      title: Probabilities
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
      title: Problem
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
      title: Shape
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
      title: Test
      type: object
