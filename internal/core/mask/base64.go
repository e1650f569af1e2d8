package mask

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

func isBase64(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' || c == '-' || c == '_' }

// encodedSpans finds the stretches of base64 that hold a secret.
func (s search) encodedSpans(text string) []span {
	const shortest = 11 // eight bytes; Secrets knows the encoded form of a shorter value
	var spans []span
	for _, run := range base64Runs(text) {
		if run.end-run.start >= shortest && s.within().isSecretEncoded(text[run.start:run.end]) {
			spans = append(spans, span{run.start, skip(text, run.end, "=")})
		}
	}
	return spans
}

// base64Runs joins the lines of base64 that is wrapped.
func base64Runs(text string) []span {
	const narrowestWrap = 40
	var all []span
	lastLength := 0
	runs(text, isBase64, func(run span) {
		last := len(all) - 1
		if lastLength >= narrowestWrap && strings.TrimSpace(text[all[last].end:run.start]) == "" {
			all[last].end = run.end
		} else {
			all = append(all, run)
		}
		lastLength = run.end - run.start
	})
	return all
}

var toStandardBase64 = strings.NewReplacer("-", "+", "_", "/", " ", "", "\t", "", "\r", "", "\n", "")

// isSecretEncoded tries each alignment, since a path or a prefix may be made of the same characters.
func (s search) isSecretEncoded(encoded string) bool {
	if !strings.ContainsAny(encoded, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") { // a name or a digest
		return false
	}
	encoded = toStandardBase64.Replace(encoded)
	for offset := range 4 {
		data, _ := base64.RawStdEncoding.DecodeString(encoded[offset:]) // what decodes before an odd end is returned
		decoded := string(data)
		if isBinaryKey(decoded) || len(s.known.spans(decoded)) > 0 {
			return true
		}
		if file := readableEnd(decoded); len(file) >= len(decoded)/2 && (isBasicAuth(file) || len(s.spans(file)) > 0) {
			return true
		}
	}
	return false
}

// readableEnd returns what follows the last byte that no text file has.
func readableEnd(data string) string {
	last := strings.LastIndexFunc(data, func(r rune) bool { return r == utf8.RuneError || r < ' ' && !isOneOf(byte(r), "\t\r\n") })
	return data[last+1:]
}

var basicAuth = lazy(`^[\w.@$-]{2,}:[^\s/:][^\s:]{3,}\n?$`)

func isBasicAuth(decoded string) bool { return basicAuth().MatchString(decoded) }

// isBinaryKey reports a private key without its PEM lines, or a key store.
func isBinaryKey(data string) bool {
	const sequence, javaKeyStore = "\x30", "\xfe\xed\xfe\xed"
	if strings.HasPrefix(data, javaKeyStore) || strings.HasPrefix(data, "openssh-key-v1") {
		return true
	}
	if len(data) < 32 || !strings.HasPrefix(data, sequence) {
		return false
	}
	// PKCS #1, #8, #12 and EC keys start with a small version number. Certificates and public keys do not.
	content := data[2:]
	if length := data[1]; length == 0x81 || length == 0x82 {
		content = content[length-0x80:]
	}
	return strings.HasPrefix(content, "\x02\x01") && content[2] <= 3
}
