// Package credential recognises credentials by their format and by the names of the keys that hold them.
package credential

import (
	"encoding/base64"
	"encoding/pem"
	"regexp"
	"strings"
)

var (
	privateKey  = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY`)
	encodedPEM  = regexp.MustCompile(`LS0tLS1CRUdJTi[A-Za-z0-9+/\s]+`) // "-----BEGIN " in base64
	jwt         = regexp.MustCompile(`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`)
	urlPassword = regexp.MustCompile(`://[^/\s:@{]*:[^/\s@{$][^/\s@]*@`)
	inConfig    = regexp.MustCompile(`(?i)"(bearerToken|password|keyData)\\*"\s*:\s*\\*"[^"{\\%]`)
	secretName  = regexp.MustCompile(`(?i)(token|passw(or)?d|secret|(secret|access|api|private)[-_]?key|key-?data)$`)
)

// In returns the kind of credential that the string contains, or "" if it recognises none.
// Plain searches come first, because this runs on every scalar of a roster.
func In(text string) string {
	switch {
	case strings.Contains(text, "PRIVATE KEY") && privateKey.MatchString(text), strings.Contains(text, "LS0tLS1") &&
		encodesPrivateKey(text):
		return "a private key"
	case strings.Contains(text, "eyJ") && jwt.MatchString(text):
		return "a token"
	case strings.Contains(text, "@") && urlPassword.MatchString(text):
		return "a URL with a password"
	case strings.Contains(text, `"`) && inConfig.MatchString(text):
		return "a config with a credential"
	}
	return ""
}

func encodesPrivateKey(text string) bool {
	for _, run := range encodedPEM.FindAllString(text, -1) {
		run = strings.Join(strings.Fields(run), "")
		if decoded, _ := base64.RawStdEncoding.DecodeString(run[:len(run)/4*4]); privateKey.Match(decoded) {
			return true
		}
	}
	return false
}

// Name reports whether a key, variable or flag of this name holds a credential, as AZURE_CLIENT_SECRET
// does and AZURE_FEDERATED_TOKEN_FILE does not.
func Name(name string) bool { return secretName.MatchString(name) }

// Argument reports whether a command's argument holds a credential: --token=X, X after --token, or
// either within a shell's script, as also TOKEN=X. A value that starts with $ is a variable.
func Argument(previous, argument string) bool {
	for _, word := range strings.Fields(argument) {
		name, value, _ := strings.Cut(word, "=")
		previousIsFlag := strings.HasPrefix(previous, "-") && !strings.Contains(previous, "=")
		if previousIsFlag && !strings.HasPrefix(word, "-") && Name(previous) {
			name, value = previous, word
		}
		value = strings.TrimLeft(value, `"'`)
		if value != "" && value[0] != '$' && Name(name) {
			return true
		}
		previous = word
	}
	return false
}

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
