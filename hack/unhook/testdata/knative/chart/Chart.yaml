apiVersion: v2
name: mailroom
version: 0.1.0
