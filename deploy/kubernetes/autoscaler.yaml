apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: plotsignal
  labels: {app.kubernetes.io/name: plotsignal}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: plotsignal}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
