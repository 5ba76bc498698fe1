apiVersion: apps/v1
kind: Deployment
metadata:
  name: samo-scheduler
spec:
  replicas: 1
  selector:
    matchLabels: {app: samo-scheduler}
  template:
    metadata:
      labels: {app: samo-scheduler}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: scratch, emptyDir: {}}
      containers:
        - name: scheduler
          image: samo:0.2.0
          args: [dask, scheduler, --no-dashboard]
          resources:
            requests: {cpu: 250m, memory: 1Gi}
            limits: {memory: 8Gi}
          readinessProbe:
            tcpSocket: {port: 8786}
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
  name: samo-scheduler
spec:
  selector: {app: samo-scheduler}
  ports:
    - {name: dask, port: 8786}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: samo-worker
spec:
  replicas: 2
  selector:
    matchLabels: {app: samo-worker}
  template:
    metadata:
      labels: {app: samo-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: scratch, emptyDir: {}}
      containers:
        - name: worker
          image: samo:0.2.0
          args: [dask, worker, "tcp://samo-scheduler:8786", --nthreads, "1", --no-dashboard]
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 6Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
---
# Whoever reaches a Dask scheduler or worker can run code on it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: samo-dask
spec:
  podSelector:
    matchExpressions:
      - {key: app, operator: In, values: [samo-scheduler, samo-worker]}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app, operator: In, values: [samo, samo-scheduler, samo-worker]}
