# Nothing enters or leaves a pod of the namespace but what the policies below, and those of an
# overlay for Kafka and the bucket, allow.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-deny-all
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-dns
spec:
  podSelector: {}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
          podSelector:
            matchLabels: {k8s-app: kube-dns}
      ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-metrics
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: parallax}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 9090, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-clients
spec:
  podSelector:
    matchLabels: {parallax/client: "true"}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: coordinator}
      ports: [{port: 7070, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-coordinator
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: coordinator}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: coordinator}
        - podSelector:
            matchLabels: {parallax/client: "true"}
        - namespaceSelector:
            matchLabels: {parallax/client: "true"}
      ports: [{port: 7070, protocol: TCP}]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: coordinator}
        - podSelector:
            matchLabels: {app.kubernetes.io/component: auditor}
      ports: [{port: 7070, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-auditor
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: auditor}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: coordinator}
      ports: [{port: 7070, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-extractor
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: extractor}
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: fetcher}
      ports: [{port: 7070, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: parallax-fetcher
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: fetcher}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: extractor}
      ports: [{port: 7070, protocol: TCP}]
  # The web, on any port. This stands behind the fetcher's own address guard.
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 0.0.0.0/8
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 127.0.0.0/8
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
        # Global unicast, less the ranges that tunnel to IPv4.
        - ipBlock:
            cidr: 2000::/3
            except: ["2001::/23", "2002::/16"]
      # UDP is for HTTP/3.
      ports: [{protocol: TCP}, {protocol: UDP, port: 443}]
