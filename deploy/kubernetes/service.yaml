apiVersion: v1
kind: Service
metadata:
  name: plotsignal
  labels: {app.kubernetes.io/name: plotsignal}
spec:
  selector: {app.kubernetes.io/name: plotsignal}
  ports:
    - {name: http, port: 8000, targetPort: http}
