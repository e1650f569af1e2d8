apiVersion: v2
name: packed
version: 1.0.0
