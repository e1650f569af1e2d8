package mask

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/argocd-roster/roster/internal/core/lazy"
)

// form is a secret that its shape gives away, whatever its key is.
type form struct {
	keywords []string              // in lower case; the pattern runs only on a string with one of them
	pattern  func() *regexp.Regexp // the secret is its group that matched, or all of it
}

func newForm(keywords string, alternatives ...string) form {
	return form{strings.Split(keywords, "|"), lazy.Regexp(alternatives...)}
}

// argument is one word of a command, and command is the words before it.
const (
	argument = `("[^"\n]*"|'[^'\n]*'|[^\s"'-]\S*)`
	command  = `\b(?:[^\n|;&]|\\\n)*?\s`
)

var forms = []form{
	// Private keys
	newForm("private key", `(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY.*?(?:-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----|$)`),
	newForm("static key", `(?s)-----BEGIN OpenVPN Static key.*?(?:-----END [^\n]*|$)`),
	newForm("private-lines", `(?s)Private-Lines: \d+\s+(.*?)(?:\s+Private-MAC|$)`),
	newForm("age-secret-key-", `AGE-SECRET-KEY-1[A-Z0-9]+`),

	// Tokens, by the prefix that their issuer gives them
	newForm("eyj", `\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`),
	newForm("ghp_|gho_|ghu_|ghs_|ghr_|github_pat_", `\b(?:gh[pousr]|github_pat)_[\w-]{16,}`),
	newForm("glpat-|glrt-|gldt-|glptt-|glsa_|glc_", `\bgl(?:pat-|rt-|dt-|ptt-|sa_|c_)[\w=+/.-]{16,}`),
	newForm("xox|xapp-", `\b(?:xox[abeoprs]|xapp)-[\w-]{10,}`),
	newForm("akia|asia|aiza|gocspx-|ya29.", `\b(?:A[KS]IA[A-Z0-9]{16}\b|(?:AIza|GOCSPX-|ya29\.)[\w-]{20,})`),
	newForm("k_live_|k_test_|whsec_", `\b(?:[sr]k_(?:live|test)|whsec)_[\w-]{12,}`),
	newForm("sk-", `\bsk-(?:(?:ant|proj|svcacct)-[\w-]{16,}|[A-Za-z0-9]{32,})`),
	newForm("hvs.|hvb.|sg.", `\bhv[sb]\.[\w-]{20,}`, `\bSG\.[\w-]{16,}\.[\w-]{16,}`),
	newForm("npm_|hf_|pypi-ag|dckr_pat_|dop_v1_|shpat_|tskey-|nrak-|atatt|dapi",
		`\b(?:npm_|hf_|dop_v1_|shpat_|NRAK-|dapi)[A-Za-z0-9]{26,}`, `\b(?:pypi-Ag|dckr_pat_|tskey-|ATATT)[\w=-]{20,}`),
	newForm("bearer ", `\bBearer +([\w.~+/=-]*[\d_.=-][\w.~+/=-]{6,}|[\w.~+/=-]{16,})`),
	newForm("basic ", `\bBasic +([A-Za-z0-9+/]{6,}={1,2}|[A-Za-z0-9+/]{20,})`),

	newForm("authorization", `\bAuthorization +[A-Z][a-z]+ +(\S*[\dA-Z]\S{6,})`),

	// Hashes of passwords, which can be cracked offline
	newForm("$2|$apr1$|$1$|$5$|$6$|$y$|$argon2|$pbkdf2|scram-sha", `(?:\$(?:2[abxy]|apr1|[156y]|argon2\w*|pbkdf2[\w-]*)|SCRAM-SHA-\d+)\$[\w./$=,+:-]{12,}`),
	newForm("md5", `\bmd5[0-9a-f]{32}\b`),
	newForm("sha}", `\{S?SHA\}[\w+/=]{12,}`),

	// Whoever has the URL of a webhook can call it.
	newForm("hook", `://hooks?\.[\w.-]+/(?:\w+/)?([^\s"'<>\\]{8,})`,
		`://[^\s/"']+(?:/[\w.-]+)*?/(?:web|incoming_?web)?hooks?(?:b2)?/([^\s"'<>\\]{12,})`),
	newForm("api.telegram.org", `api\.telegram\.org/bot([^\s/"']+)`),
	newForm("hc-ping.com|nosnch.in|pagerduty.com", `(?:hc-ping\.com|nosnch\.in|pagerduty\.com/integration)/([^\s"']+)`),
	newForm("code=|sig=", `[?&](?:code|sig)=([^\s&"']{12,})`),

	// Credentials without a scheme
	newForm("@tcp(|@unix(", `[\w.-]+:(\S+)@(?:tcp|unix)\(`),
	newForm("jdbc:oracle|sqlplus", `(?:jdbc:oracle:\w+:|sqlplus\s+(?:-\w+\s+)*)\w+/([^\s@]+)@`),
	newForm(":5432:|:*:", `(?m)^\s*[\w.*-]+:(?:5432|\*):[\w*-]+:[\w.*-]+:(\S+)`), // pgpass

	newForm("machine ", `\bmachine\s+\S+\s+login\s+\S+\s+password\s+(\S+)`), // netrc, whose words may each have a line
	newForm("loginmodule", `\buser_[\w.-]+\s*=\s*("[^"\n]*")`),              // JAAS

	// SQL, and the users of Redis
	newForm("identified", `(?i)\bIDENTIFIED\s+(?:WITH\s+\S+\s+)?(?:BY|AS)\s+(?:PASSWORD\s+)?('(?:[^'\n]|'')*'|"[^"\n]*"|\S+;)`,
		`\bIDENTIFIED\s+BY\s+(\S+)`),
	newForm("password", `(?i)\bPASSWORD\s+FOR\s+\S+\s*=\s*(?:PASSWORD\()?('(?:[^'\n]|'')*')`,
		`(?i)\b(?:CREATE|ALTER)\s+(?:USER|ROLE)\b[^;]*?\bPASSWORD\s+[EN]?('(?:[^']|'')*'|\$\$.*?\$\$)`),
	newForm("insert into", `(?i)\bINSERT INTO [^;()]*\([^;()]*(?:passw|secret|token)[^;()]*\)\s*VALUES\s*((?:'[^']*'|[^;'])+)`),
	newForm("auth-pass", `\bauth-pass +\S+ +`+argument),
	newForm(" >", `(?m)^\s*(?:user|ACL SETUSER) \S+ (?:\S+ )*?>(\S+)`),

	// Commands whose flag for a password is one letter
	newForm("curl", `\bcurl`+command+`(?:-[a-zA-Z]*[uU]|--user|--proxy-user)[ =]?["']?[^\s:]*:([^\s"']+)`),
	newForm("mysql|mariadb", `\b(?:mysql|mariadb)[\w-]*`+command+`-p`+argument),
	newForm("redis-cli|valkey-cli", `-cli`+command+`-a +`+argument),
	newForm("sshpass|login|mongo", `\b(?:sshpass|login|mongo(?:sh|dump|restore)?)`+command+`-p +`+argument),
	newForm("sqlcmd|_pub|_sub", `\b(?:sqlcmd|mosq\w+_[ps]ub)`+command+`-P +`+argument),
	newForm("ldap", `\bldap(?:search|add|modify|delete|whoami)`+command+`-w +`+argument),
	newForm("htpasswd|rabbitmqctl", `\bhtpasswd +-\w*b\w* +(?:\S+ +){1,2}`+argument, `\brabbitmqctl +add_user +\S+ +`+argument),
	newForm("vault login|mc alias", `\bvault login +`+argument, `\bmc alias set +(?:\S+ +){3}`+argument),
	newForm("chpasswd|--password-stdin", `\b(?:echo|printf) +(?:-n +)?`+argument+` *\|[^\n|]*(?:chpasswd|--password-stdin)`),

	// XML that names a value after giving it
	newForm("value=", `(?i)\bvalue=("[^"]*"|'[^']*')\s+(?:name|key)=["'][\w.:-]*(?:passw|secret|token|api.?key)`),
}

func spansOf(forms []form, text string) []span {
	lower := strings.ToLower(text)
	var spans []span
	for _, f := range forms {
		if !slices.ContainsFunc(f.keywords, func(keyword string) bool { return strings.Contains(lower, keyword) }) {
			continue
		}
		for _, match := range f.pattern().FindAllStringSubmatchIndex(text, -1) {
			secret := span{match[0], match[1]}
			for i := 2; i < len(match); i += 2 {
				if match[i] >= 0 {
					secret = span{match[i], match[i+1]}
				}
			}
			if !isReference(strings.Trim(text[secret.start:secret.end], `"';`)) {
				spans = append(spans, secret)
			}
		}
	}
	return spans
}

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

var basicAuth = lazy.Regexp(`^[\w.@$-]{2,}:[^\s/:][^\s:]{3,}\n?$`)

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
