apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plotsignal
  labels: {app.kubernetes.io/name: plotsignal}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: plotsignal}
