apiVersion: v2
name: watcher
description: A job that looks after one seed from the hub.
version: 0.1.0
