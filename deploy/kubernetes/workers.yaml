# One worker to a pod, with a task for each core that the pod requests. On SIGTERM it hands its
# tasks back.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: workers
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: jitfarm-worker
  template:
    metadata:
      labels:
        app.kubernetes.io/name: jitfarm-worker
    spec:
      automountServiceAccountToken: false
      hostUsers: false # procMount: Unmasked is allowed only in a user namespace
      securityContext:
        runAsNonRoot: true
      initContainers:
        # A Secret's files belong to root, and jitfarm takes only a key that is its user's alone.
        - name: key
          image: jitfarm
          command: [install, -m, "600", /secret/farm.key, /key/farm.key]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secret, mountPath: /secret, readOnly: true}
            - {name: key, mountPath: /key}
      containers:
        - name: worker
          image: jitfarm
          args:
            - worker
            - --farm=http://coordinator:7420
            - --key-file=/key/farm.key
            - --jobs=$(CORES)
            - --cache=/cache
            - --cache-mb=10240
            - --memory-limit-mb=6144 # for each engine; together below the pod's, to spare the worker
            - --name=$(POD_NAME)
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: CORES
              valueFrom: {resourceFieldRef: {resource: requests.cpu}}
          resources:
            requests: {cpu: "4", memory: 8Gi, ephemeral-storage: 20Gi}
            limits: {memory: 26Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            # bubblewrap makes namespaces and mounts, among them a /proc of its own.
            seccompProfile: {type: Unconfined}
            appArmorProfile: {type: Unconfined}
            procMount: Unmasked
          volumeMounts:
            - {name: cache, mountPath: /cache}
            - {name: key, mountPath: /key, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: secret, secret: {secretName: jitfarm-key}}
        - {name: key, emptyDir: {medium: Memory}}
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
# A task takes a whole core, so the pods multiply for as long as all are busy.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: workers
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: workers}
  minReplicas: 1
  maxReplicas: 50
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 40}
