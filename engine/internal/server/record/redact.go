package record

import (
	"cmp"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Redacted stands where a server echoed a secret.
const Redacted = "[redacted]"

// minSecret is the length below which a value, such as "true", would be found in any text.
const minSecret = 8

// A variable's or header's value is a secret unless its name says that it is an ordinary setting.
var (
	secretName  = regexp.MustCompile(`(?i)key|token|secret|passw|credential|auth|headers|cookie`)
	settingName = regexp.MustCompile(`(?i)(user|user_?name|host|hostname|port|database|db|name|schema|region|zone|env|environment|stage|level|mode|` +
		`dir|directory|path|root|lang|language|locale|tz|profile|project|version|format|transport|accept|type|agent)$`)
)

// secrets lists what a server may echo and a recording must not hold, longest first: the headers
// and variables that it was given, and those inherited variables that are named like secrets.
// public is the names of its items, which every client is told.
func (s Source) secrets(public string) (secrets []string) {
	secrets = slices.Concat(s.Secrets, s.Login.secrets())
	given := func(name, value string) {
		isSetting := settingName.MatchString(name) && !strings.Contains(value, "://") || strings.Contains(public, value)
		if secretName.MatchString(name) || !isSetting {
			secrets = append(secrets, value)
		}
	}
	for name, value := range s.Env {
		given(name, value)
	}
	for name, values := range s.Headers {
		for _, value := range values {
			given(name, value)
			given(name, value[strings.LastIndexByte(value, ' ')+1:])
		}
	}
	if address, err := url.Parse(s.URL); err == nil {
		password, _ := address.User.Password()
		secrets = append(secrets, password, address.RawQuery)
	}
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); len(s.Command) > 0 && secretName.MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecret })
}

// replacer swaps each secret, also as it stands within JSON, for its stand-in.
func replacer(secrets []string, standIn func(secret string) string) *strings.Replacer {
	var pairs []string
	for _, secret := range secrets {
		once, mask := unquoted(secret), standIn(secret)
		pairs = append(pairs, unquoted(once), mask, once, mask, secret, mask)
	}
	return strings.NewReplacer(pairs...)
}

// inProse never makes a text longer, which could push it past an app's limit.
func inProse(secret string) string {
	if len(secret) < len(Redacted) {
		return inName(secret)
	}
	return Redacted
}

// inName is as long as the secret and made of letters, so a name or an address stays valid.
func inName(secret string) string {
	word := strings.Trim(Redacted, "[]")
	return word + strings.Repeat("x", len(secret)-len(word))
}

// redact takes the secrets out of a recording, in a way that an audit cannot blame the server for.
func redact(recording jsondoc.Doc, source Source) jsondoc.Doc {
	secrets := source.secrets(recording.Get("lists.tools.#.tools.#.name").Raw)
	prose, names := replacer(secrets, inProse), replacer(secrets, inName)
	return recording.MapStrings(func(path []string, text string) string {
		switch field := path[len(path)-1]; {
		case len(path) == 1 || field == "$ref" || path[len(path)-2] == "required":
			// These only repeat a key, and keys are never changed.
			return text
		case slices.Contains([]string{"name", "tool", "uri", "uriTemplate", "pattern"}, field):
			return names.Replace(text)
		}
		return prose.Replace(text)
	})
}

// unquoted is a text as it stands within a JSON string.
func unquoted(text string) string {
	quoted := jsondoc.Of(text)
	return string(quoted[1 : len(quoted)-1])
}
