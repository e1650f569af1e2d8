apiVersion: v2
name: shop
version: 1.2.3
appVersion: "4.5"
kubeVersion: ">=1.28.0-0"
dependencies:
  - {name: cache, version: 1.0.0, alias: sessions, condition: sessions.enabled}
  - {name: cache, version: 1.0.0, alias: pages, condition: pages.enabled}
  - {name: unused, version: 1.0.0, tags: [extras]}
  - {name: common, version: 1.0.0}
  # The test packages ../packed into charts/.
  - {name: packed, version: 1.0.0, import-values: [{child: offered, parent: imported}]}
