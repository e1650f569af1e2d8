apiVersion: v2
name: extension
description: A controller that runs on each seed, and is told which one that is.
version: 0.1.0
