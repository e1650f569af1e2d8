apiVersion: v2
name: master
description: A scheduler that mounts a kubeconfig for each further resource manager.
version: 0.1.0
