apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: extras.example.test
  annotations: {note: "{{ not a template }}"}
