apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: caches.example.test
  annotations: {note: "{{ not a template }}"}
