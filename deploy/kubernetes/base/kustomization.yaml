# Two replicas on a PostgreSQL of yours. docs/operations.md shows how to create their secret.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [samo.yaml]
