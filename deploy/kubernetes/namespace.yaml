apiVersion: v1
kind: Namespace
metadata:
  name: jitfarm
  labels:
    # The workers' sandbox needs what "baseline" forbids; see workers.yaml.
    pod-security.kubernetes.io/enforce: privileged
