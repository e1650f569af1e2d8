size: 1
policy: lru
