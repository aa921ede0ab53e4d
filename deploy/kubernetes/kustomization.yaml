apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: roost
resources: [namespace.yaml, gateways.yaml, services.yaml]

# Where you pushed the image from deploy/Dockerfile.
images:
  - {name: roost, newName: registry.example.com/roost, newTag: 0.1.0}

# Any flag of roost serve. The secrets are in the Secret "roost", which docs/deployment.md makes.
configMapGenerator:
  - name: roost
    literals:
      - ROOST_DATABASE=jdbc:postgresql://postgres.example.com/roost?user=roost
      - ROOST_PUBLIC_ADDRESS=coap.example.com
