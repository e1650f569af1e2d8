apiVersion: v2
name: clusters
description: The kind of chart that Roster replaces, to compare speed with.
version: 1.0.0
