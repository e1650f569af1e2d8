package credential

import (
	"encoding/base64"
	"encoding/pem"
	"strings"
)

// Certificate takes PEM, or base64 of PEM, and returns PEM that ends in one line break.
func Certificate(text string) (certificate string, ok bool) {
	if !strings.Contains(text, "-----BEGIN") {
		decoded, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		if err != nil {
			return "", false
		}
		text = string(decoded)
	}
	text = strings.TrimSpace(text) + "\n"
	block, _ := pem.Decode([]byte(text))
	return text, block != nil && block.Type == "CERTIFICATE"
}
