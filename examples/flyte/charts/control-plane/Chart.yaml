apiVersion: v2
name: control-plane
description: A control plane that reads its clusters from a config file and their credentials from a folder.
version: 0.1.0
