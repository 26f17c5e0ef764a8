apiVersion: v1
kind: Namespace
metadata: {name: system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: manager, namespace: system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager, namespace: system}
spec:
  selector: {matchLabels: {app: mailroom}}
  template:
    metadata: {labels: {app: mailroom}}
    spec:
      serviceAccountName: manager
      containers:
      - name: manager
        image: example.com/mailroom
        volumeMounts: [{name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs}]
      volumes: [{name: cert, secret: {secretName: webhook-server-cert}}]
