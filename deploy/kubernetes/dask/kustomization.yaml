# The base, with its long work on a Dask cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base, dask.yaml]
patches:
  - target: {kind: Deployment, name: samo}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: SAMO_DASK_SCHEDULER, value: "tcp://samo-scheduler:8786"}
