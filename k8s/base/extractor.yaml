# every-role.yaml adds the image, settings, probes and security context.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: parallax-extractor
  labels: &extractor
    app.kubernetes.io/name: parallax
    app.kubernetes.io/component: extractor
spec:
  # No `replicas`: each apply would undo the autoscaler's choice.
  selector:
    matchLabels: *extractor
  template:
    metadata:
      labels: *extractor
    spec:
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *extractor
      containers:
        - name: parallax
          # Chromium's sandbox needs user namespaces or a setuid program, and this pod gets neither.
          # See "How Chromium is confined" in docs/kubernetes.md.
          args: [serve, extractor, --no-sandbox]
          # The limits set the number of tabs and parsers, which would otherwise suit the whole node.
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {cpu: "2", memory: 4Gi}
          volumeMounts:
            - {name: data, mountPath: /var/lib/parallax}
      volumes:
        # Bodies wait here when there is no memory for them.
        - name: data
          emptyDir: {}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: parallax-extractor
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: parallax-extractor}
  minReplicas: 2
  # Each pod needs a partition of raw-responses, which starts with four for each shard.
  maxReplicas: 64
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  # Each change pauses the role for a rebalance, so changes are few.
  behavior:
    scaleUp: {stabilizationWindowSeconds: 60}
    scaleDown: {stabilizationWindowSeconds: 600}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: parallax-extractor
spec:
  maxUnavailable: 1
  # No pod is ready while Kafka is away, which must not block the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: parallax
      app.kubernetes.io/component: extractor
