# A farm in the namespace "jitfarm". docs/deploy.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: jitfarm
resources:
  - namespace.yaml
  - coordinator.yaml
  - workers.yaml
  - nightly.yaml
images:
  - name: jitfarm
    newName: jitfarm # where you pushed the image of deploy/Containerfile
    newTag: 0.2.0
secretGenerator:
  - name: jitfarm-key
    files:
      - farm.key # yours to make; git ignores it
configMapGenerator:
  - name: jitfarm-nightly
    files:
      - nightly.json
