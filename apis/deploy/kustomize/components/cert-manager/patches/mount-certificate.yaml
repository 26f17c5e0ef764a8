apiVersion: apps/v1
kind: Deployment
metadata:
  name: karpenter-webhook
  namespace: karpenter
spec:
  template:
    spec:
      automountServiceAccountToken: false
      containers:
        - name: webhook
          args: [--host=, --shutdown-delay=5s, --cert-dir=/certificate]
          env: null
          volumeMounts:
            - {mountPath: /tmp, $patch: delete}
            - {name: certificate, mountPath: /certificate, readOnly: true}
      volumes:
        - {name: scratch, $patch: delete}
        - name: certificate
          secret: {secretName: CERTIFICATE}
