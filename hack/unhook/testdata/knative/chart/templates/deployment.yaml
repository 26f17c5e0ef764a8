apiVersion: apps/v1
kind: Deployment
metadata: {name: mailroom, namespace: {{ .Release.Namespace }}}
spec:
  selector: {matchLabels: {app: mailroom}}
  template:
    metadata: {labels: {app: mailroom}}
    spec:
      containers: [{name: mailroom, image: example.com/mailroom}]
