package conformance

import (
	"strings"
	"testing"
)

const configRoster = `
clusters:
  - name: east
    purpose: prod
    server: https://east.example.test
    store: {name: vault}
    auth:
      config: {key: east}
`

func TestGoodConfigArrivesByteForByte(t *testing.T) {
	east := register(t, configRoster)
	for name, config := range map[string]string{
		"token":                 `{"bearerToken":"a","tlsClientConfig":{"insecure":false,"caData":"YQ=="}}`,
		"spacing and key order": "{\n\t\"tlsClientConfig\" : { },\r\n  \"bearerToken\": \"a\"\n}",
		"surrounding space":     " {\"bearerToken\":\"a\"}\n",
		"escapes":               `{"bearerToken":"\"<&>\\ \u00e9 é {{ .config }}"}`,
		"basic":                 `{"username":"a","password":"b","disableCompression":true,"proxyUrl":"http://proxy.example.test"}`,
		"client certificate":    `{"tlsClientConfig":{"serverName":"a","certData":"YWI=","keyData":"YWJj"}}`,
		"aws":                   `{"awsAuthConfig":{"clusterName":"a","roleARN":"b","profile":"c"}}`,
		"exec":                  `{"execProviderConfig":{"command":"a","args":["b",""],"env":{"C":"d"},"apiVersion":"e","installHint":"f"}}`,
		"other letter case":     `{"BearerToken":"a","TLSClientConfig":{"CAData":"YQ=="}}`,
		"unknown fields":        `{"bearerToken":"a","later":{"caData":1,"big":12345678901234567890}}`,
		"null fields":           `{"bearerToken":"a","awsAuthConfig":null,"tlsClientConfig":{"caData":null},"execProviderConfig":{"args":null,"env":null}}`,
		"wrapped base64":        `{"tlsClientConfig":{"caData":"YWJj\nYWJj\r\nYQ==\n"}}`,
		"empty base64":          `{"bearerToken":"a","tlsClientConfig":{"caData":""}}`,
		"a field's name as env": `{"execProviderConfig":{"command":"a","env":{"insecure":"yes","caData":"-","args":"b"}}}`,
		"JSON inside a string":  `{"execProviderConfig":{"command":"a","args":["{\"insecure\":1,\"insecure\":2}"]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			secret, _ := east.mustRender(t, store{"east": config})
			if got := string(secret.Data["config"]); got != config {
				t.Errorf(" got %q\nwant %q", got, config)
			}
		})
	}
}

func TestConfigThatArgoCDCannotDecodeIsRefused(t *testing.T) {
	east := register(t, configRoster)
	// SECRET becomes the canary.
	for name, config := range map[string]string{
		"bare token":      `SECRET`,
		"string":          `"SECRET"`,
		"list":            `[{"bearerToken":"SECRET"}]`,
		"number":          `7`,
		"boolean":         `true`,
		"blank":           " \n",
		"YAML":            `bearerToken: SECRET`,
		"truncated":       `{"bearerToken":"SECRET`,
		"trailing comma":  `{"bearerToken":"SECRET",}`,
		"two objects":     `{"bearerToken":"SECRET"}{}`,
		"byte order mark": "\ufeff" + `{"bearerToken":"SECRET"}`,
		"no-break space":  "\u00a0" + `{"bearerToken":"SECRET"}`,
		"raw newline":     "{\"bearerToken\":\"SECRET\n\"}",

		"token a list":           `{"bearerToken":["SECRET"]}`,
		"token an empty list":    `{"bearerToken":[]}`,
		"token zero":             `{"bearerToken":0}`,
		"token false":            `{"bearerToken":false}`,
		"password an object":     `{"password":{"SECRET":"SECRET"}}`,
		"compression a string":   `{"disableCompression":"SECRET"}`,
		"proxy a number":         `{"proxyUrl":8080}`,
		"tls a string":           `{"tlsClientConfig":"SECRET"}`,
		"tls an empty string":    `{"tlsClientConfig":""}`,
		"insecure a string":      `{"tlsClientConfig":{"insecure":"false"}}`,
		"aws a list":             `{"awsAuthConfig":["SECRET"]}`,
		"role a number":          `{"awsAuthConfig":{"roleARN":1}}`,
		"args a string":          `{"execProviderConfig":{"args":"SECRET"}}`,
		"args with a number":     `{"execProviderConfig":{"args":["SECRET",1]}}`,
		"env as in a kubeconfig": `{"execProviderConfig":{"env":[{"name":"A","value":"SECRET"}]}}`,
		"env with a number":      `{"execProviderConfig":{"env":{"SECRET":1}}}`,

		"upper case":        `{"BEARERTOKEN":["SECRET"]}`,
		"nested upper case": `{"TLSCLIENTCONFIG":{"INSECURE":"SECRET"}}`,
		"long s":            "{\"pa\u017f\u017fword\":1}",
		"nested long s":     "{\"tl\u017fClientConfig\":{\"in\u017fecure\":1}}",
		"kelvin sign":       "{\"bearerTo\u212aen\":1}",
		"escaped key":       `{"bearer\u0054oken":1}`,

		"repeated, bad last":     `{"bearerToken":"SECRET","bearerToken":1}`,
		"repeated, bad first":    `{"bearerToken":1,"bearerToken":"SECRET"}`,
		"repeated, then null":    `{"bearerToken":1,"bearerToken":null}`,
		"repeated in other case": `{"BearerToken":1,"bearerToken":"SECRET"}`,
		"repeated by an escape":  `{"bearer\u0054oken":1,"bearerToken":"SECRET"}`,
		"repeated object":        `{"tlsClientConfig":{"caData":"SECRET!"},"tlsClientConfig":{}}`,
		"repeated in env":        `{"execProviderConfig":{"env":{"A":1,"A":"SECRET"}}}`,

		"raw PEM":            `{"tlsClientConfig":{"caData":"-----BEGIN CERTIFICATE-----\nSECRET\n-----END CERTIFICATE-----"}}`,
		"base64 unpadded":    `{"tlsClientConfig":{"certData":"YQ"}}`,
		"base64 for URLs":    `{"tlsClientConfig":{"keyData":"SECRET-_A"}}`,
		"base64 with spaces": `{"tlsClientConfig":{"caData":"YWJj YWJj"}}`,
		"base64 then space":  `{"tlsClientConfig":{"caData":"YWJj "}}`,
		"base64 twice":       `{"tlsClientConfig":{"caData":"YQ==YQ=="}}`,
		"base64 a number":    `{"tlsClientConfig":{"caData":1234}}`,
	} {
		t.Run(name, func(t *testing.T) {
			config = strings.ReplaceAll(config, "SECRET", canary)
			if _, err := decodeConfig([]byte(config)); err == nil {
				t.Fatal("a mistake in this table: Argo CD decodes it")
			}
			east.mustRefuse(t, store{"east": config})
		})
	}
}

// Argo CD reads these as a config without credentials, which would replace a working one.
func TestConfigThatIsNoObjectIsRefused(t *testing.T) {
	east := register(t, configRoster)
	for _, config := range []string{"", "null"} {
		east.mustRefuse(t, store{"east": config})
	}
}
