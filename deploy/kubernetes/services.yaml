apiVersion: v1
kind: Service
metadata:
  name: roost-coap
spec:
  type: LoadBalancer
  # Gateways see the sensors' own addresses, and each address stays with one gateway.
  externalTrafficPolicy: Local
  sessionAffinity: ClientIP
  selector: {app.kubernetes.io/name: roost}
  ports:
    - {name: coap, port: 5683, targetPort: coap, protocol: UDP}
    - {name: coaps, port: 5684, targetPort: coaps, protocol: UDP}
---
# Inside the cluster only, since plain HTTP shows its tokens.
apiVersion: v1
kind: Service
metadata:
  name: roost-http
spec:
  selector: {app.kubernetes.io/name: roost}
  ports:
    - {name: http, port: 8080, targetPort: http}
