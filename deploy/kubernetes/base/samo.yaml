apiVersion: apps/v1
kind: Deployment
metadata:
  name: samo
spec:
  replicas: 2
  selector:
    matchLabels: {app: samo}
  template:
    metadata:
      labels: {app: samo}
    spec:
      automountServiceAccountToken: false
      # Service links would set SAMO_PORT and the like, in the namespace of samo's settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: scratch, emptyDir: {}}
      # The pause before stopping, then SAMO_REQUEST_SECONDS to drain, then time to hand jobs back.
      terminationGracePeriodSeconds: 330
      containers:
        - name: samo
          image: samo:0.2.0
          ports:
            - {name: http, containerPort: 8000}
          envFrom:
            - secretRef: {name: samo}
          env:
            # A container sees every core of its node, whatever it has been granted.
            - {name: SAMO_WORKERS, value: "2"}
            # Kubernetes kills a whole container that passes its limit, so a fit must fail first.
            - {name: SAMO_WORKER_MEMORY, value: 3GiB}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            # Three pools (requests, verifications, admin jobs) of two workers, one worker for
            # fits, and the server.
            limits: {memory: 23Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Lets the Service stop sending requests before the server stops taking them.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
---
apiVersion: v1
kind: Service
metadata:
  name: samo
spec:
  selector: {app: samo}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: samo
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: samo}
