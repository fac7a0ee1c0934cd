apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector:
    app.kubernetes.io/name: jitfarm-coordinator
  ports:
    - {name: http, port: 7420, targetPort: http}
    - {name: tasks, port: 7421, targetPort: tasks}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  serviceName: coordinator
  replicas: 1 # the store has one writer
  selector:
    matchLabels:
      app.kubernetes.io/name: jitfarm-coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: jitfarm-coordinator
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 7420
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        # A Secret's files belong to root, and jitfarm takes only a key that is its user's alone.
        - name: key
          image: jitfarm
          command: [install, -m, "600", /secret/farm.key, /key/farm.key]
          securityContext: &confined
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secret, mountPath: /secret, readOnly: true}
            - {name: key, mountPath: /key}
      containers:
        - name: coordinator
          image: jitfarm
          args:
            - coordinator
            - --state=/state
            - --key-file=/key/farm.key
            - --listen=0.0.0.0
            - --port=7420
            - --task-port=7421
          ports:
            - {name: http, containerPort: 7420}
            - {name: tasks, containerPort: 7421}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 1Gi}
          securityContext: *confined
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: key, mountPath: /key, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: secret, secret: {secretName: jitfarm-key}}
        - {name: key, emptyDir: {medium: Memory}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce] # a block device: SQLite is not safe on NFS
        resources:
          requests: {storage: 200Gi}
