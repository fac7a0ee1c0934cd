# Your build puts each night's Core_Root here, beside the collections; nightly.json has the paths.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: nightly-data
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 200Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
spec:
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      podFailurePolicy:
        rules:
          # A finding or wrong input would only come again.
          - action: FailJob
            onExitCodes: {operator: In, values: [1, 2]}
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: nightly
              image: jitfarm
              args:
                - nightly
                - --file=/etc/jitfarm/nightly.json
                - --farm=http://coordinator:7420
                - --token-file=/token/submit.token
                - --state=/tmp/state
                - --out=/tmp/out
              resources:
                requests: {cpu: "1", memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: run-file, mountPath: /etc/jitfarm, readOnly: true}
                - {name: token, mountPath: /token, readOnly: true}
                - {name: data, mountPath: /data, readOnly: true}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: run-file, configMap: {name: jitfarm-nightly}}
            - {name: token, secret: {secretName: jitfarm-token}}
            - {name: data, persistentVolumeClaim: {claimName: nightly-data}}
            - {name: tmp, emptyDir: {}}
