apiVersion: apps/v1
kind: Deployment
metadata:
  name: roost
spec:
  replicas: 2
  # A new release may change the schema, which must not happen under an old one.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: roost}
  template:
    metadata:
      labels: {app.kubernetes.io/name: roost}
    spec:
      # Or the Service roost-coap would set ROOST_COAP_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: roost}
      containers:
        - name: gateway
          image: roost
          envFrom:
            - configMapRef: {name: roost}
            - secretRef: {name: roost}
          ports:
            - {name: coap, containerPort: 5683, protocol: UDP}
            - {name: coaps, containerPort: 5684, protocol: UDP}
            - {name: http, containerPort: 8080}
          # /health fails while the database is away, and a restart would not help then. So it decides only readiness.
          readinessProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 5
          livenessProbe:
            tcpSocket: {port: http}
          # HTTP opens last, after the schema is migrated and the devices are loaded.
          startupProbe:
            tcpSocket: {port: http}
            periodSeconds: 5
            failureThreshold: 120
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/roost}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: roost
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: roost}
