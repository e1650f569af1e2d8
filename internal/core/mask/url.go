package mask

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

var (
	hostAndPort = lazy.Regexp(`^(?:\[[^\]]*\]|[^:]*)(?::\d+)?$`)
	urlInText   = lazy.Regexp(`[a-zA-Z][\w+]*://[^\s"]*[^\s"':,.)]`, `[\w.%-]+:[^\s"/]+@[\w.-]+`)
	// What follows the at sign must be a host. An image's digest and a package's version are none.
	bareUserinfo = lazy.Regexp(`(?:^|[\s"'=,])([\w.%-]+:[^\s"'/@]+)@(?:[a-zA-Z][\w-]*\.[a-zA-Z]|\d+\.\d+\.\d+\.\d|[a-zA-Z][\w-]*:\d{2,5}\b)`)

	// These query parameters say which files a URL names. Any other may be a token.
	publicParameters = wordSet(`ref version`)
	// These stand before an email address.
	principals = wordSet(`mailto email serviceAccount group`)
)

// URL removes the credentials from one address: its user, its password and its query. The user of an SSH URL and the revision of
// a remote base stay. The address need not be valid, and is otherwise unchanged.
func URL(address string) string {
	start := 0
	scheme, _, hasScheme := strings.Cut(address, "://")
	if hasScheme {
		start = len(scheme + "://")
	}
	rest := address[start:]
	if userinfo, hasUserinfo := userinfoOf(rest); hasUserinfo {
		isSSH := !hasScheme || strings.HasSuffix(scheme, "ssh")
		if !isSSH || strings.Contains(userinfo, ":") {
			rest = rest[len(userinfo+"@"):]
		}
	}
	rest, query, _ := strings.Cut(rest, "?")
	kept := slices.DeleteFunc(strings.Split(query, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return !publicParameters[name]
	})
	return strings.TrimSuffix(address[:start]+rest+"?"+strings.Join(kept, "&"), "?")
}

// URLs applies URL to each address in a message.
func URLs(message string) string { return urlInText().ReplaceAllStringFunc(message, URL) }

// userinfoOf returns the user and password with which an address starts, after its scheme.
func userinfoOf(address string) (userinfo string, found bool) {
	authority := address[:firstOf(address, 0, "/?#")]
	at := strings.LastIndexByte(authority, '@')
	host := authority[at+1:]
	// A password may hold a slash or an at sign that nobody escaped. It then ends at the last at sign.
	mayBeCut := at < 0 && !hostAndPort().MatchString(host) ||
		at >= 0 && strings.Contains(authority[:at], ":") && !strings.ContainsAny(host, ".:")
	if mayBeCut {
		at = strings.LastIndexByte(address, '@')
	}
	return address[:max(at, 0)], at >= 0
}

// URLCredentials returns the credentials in the URLs of a string. A user's name alone is none, unless it may be a token.
func URLCredentials(text string) []string {
	return lists.Map(urlUserinfoSpans(text), func(at span) string { return text[at.start:at.end] })
}

func urlUserinfoSpans(text string) []span {
	if !strings.Contains(text, "@") {
		return nil
	}
	var spans []span
	parts := strings.SplitAfter(text, "://")
	start := len(parts[0])
	for i, part := range parts[1:] {
		userinfo, hasUserinfo := userinfoOf(part[:firstOf(part, 0, " \t\r\n\"")])
		if hasUserinfo && isSecretUserinfo(strings.TrimSuffix(parts[i], "://"), userinfo) {
			spans = append(spans, span{start, start + len(userinfo)})
		}
		start += len(part)
	}
	return spans
}

func isSecretUserinfo(scheme, userinfo string) bool {
	user, password, hasPassword := strings.Cut(userinfo, ":")
	takesTokens := strings.HasSuffix(scheme, "http") || strings.HasSuffix(scheme, "https") || strings.HasSuffix(scheme, "oci")
	switch {
	case isReference(userinfo), strings.HasSuffix(scheme, "ssh") && !hasPassword:
		return false
	case hasPassword && password != "":
		return !isReference(password) || looksGenerated(user)
	}
	return takesTokens || isUnusual(user)
}

// userinfoSpans finds the credentials in URLs, and those of addresses without a scheme.
func userinfoSpans(text string) []span {
	spans := urlUserinfoSpans(text)
	if !strings.Contains(text, "@") || !strings.Contains(text, ":") {
		return spans
	}
	for _, match := range bareUserinfo().FindAllStringSubmatchIndex(text, -1) {
		user, password, _ := strings.Cut(text[match[2]:match[3]], ":")
		isDigest := strings.HasPrefix(text[match[3]:], "@sha256:") || strings.HasPrefix(text[match[3]:], "@sha512:")
		if !principals[user] && !isDigest && !isReference(password) {
			spans = append(spans, span{match[2] + len(user+":"), match[3]})
		}
	}
	return spans
}
