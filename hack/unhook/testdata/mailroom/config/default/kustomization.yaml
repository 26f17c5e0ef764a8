namespace: mailroom-system
namePrefix: mailroom-
resources: [../crd, ../manager, ../webhook, ../certmanager]
patches:
- path: cainjection_patch.yaml
