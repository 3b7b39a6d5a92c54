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
          image: plotsignal:1.0.0
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: PLOTSIGNAL_WORKERS, value: "2"}
            - name: PLOTSIGNAL_TOKEN
              valueFrom:
                secretKeyRef: {name: plotsignal, key: token, optional: true}
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # A new container compiles its kernels.
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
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
        # It outlives a restart of the container, and so do the compiled kernels.
        - name: scratch
          emptyDir: {medium: Memory, sizeLimit: 128Mi}
