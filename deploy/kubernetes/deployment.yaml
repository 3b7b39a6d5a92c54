apiVersion: apps/v1
kind: Deployment
metadata:
  name: plotsignal
  labels: {app.kubernetes.io/name: plotsignal}
spec:
  # The autoscaler owns the number of replicas.
  selector:
    matchLabels: {app.kubernetes.io/name: plotsignal}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: plotsignal}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8000"}
    spec:
      automountServiceAccountToken: false
      # Kubernetes would otherwise set PLOTSIGNAL_PORT to the Service's address, tcp://...
      enableServiceLinks: false
      # The pause before SIGTERM, and then the 45 s that the service waits for requests in flight.
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: plotsignal}
      containers:
        - name: plotsignal
          image: plotsignal:1.1.0
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: PLOTSIGNAL_WORKERS, value: "2"}
            - name: PLOTSIGNAL_TOKEN
              valueFrom:
                secretKeyRef: {name: plotsignal, key: token, optional: true}
          resources:
            # 1.5 GB for each worker, with the master and the scratch volume. A pod that uses more memory than it
            # requests is the first to be evicted, whatever the disruption budget.
            requests: {cpu: "2", memory: 3328Mi}
            limits: {cpu: "2", memory: 3328Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # A start takes seconds, unless the node's processor needs the kernels compiled again.
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
          lifecycle:
            # Requests keep coming until every node has heard that the pod is leaving.
            preStop:
              exec: {command: [sleep, "10"]}
          volumeMounts:
            - {name: scratch, mountPath: /dev/shm}
      volumes:
        - name: scratch
          emptyDir: {medium: Memory, sizeLimit: 128Mi}
