package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Given takes the secrets in a variable or header that the user has set for the server.
func (s *Set) Given(name, value string) { s.consider(name, value, givenLength) }

// Inherited takes the secrets in a variable that is merely in the environment.
func (s *Set) Inherited(name, value string) { s.consider(name, value, strayLength) }

// The forms of values that have parts.
var forms = sync.OnceValue(func() (f struct{ address, login, credentials, pair, header *regexp.Regexp }) {
	f.address = regexp.MustCompile(`[A-Za-z][\w+.-]*://\S+`)
	// This is MySQL's user:password@tcp(host)/database.
	f.login = regexp.MustCompile(`^[\w.-]+:(\S+)@\w*\(`)
	f.credentials = regexp.MustCompile(`(?i)^(bearer|basic|token|bot|api-?key) +(\S+)$`)
	// Cookies and connection strings are lists of these.
	f.pair = regexp.MustCompile(`(?:^|[;&,\s])(\w[\w.-]*)=("[^"]*"|'[^']*'|[^;&,\s=][^;&,\s]*)`)
	f.header = regexp.MustCompile(`^([A-Za-z][\w-]*): *([^/].*)$`)
	return f
})

// consider takes a value apart, and judges each part by its own name where it has one.
func (s *Set) consider(name, value string, least int) {
	value = strings.TrimSpace(value)
	if s.isExempt(name) {
		return
	}
	pairs := forms().pair.FindAllStringSubmatch(value, -1)
	switch credentials, login := forms().credentials.FindStringSubmatch(value), forms().login.FindStringSubmatch(value); {
	case gjson.Valid(value) && gjson.Parse(value).Type == gjson.JSON:
		jsondoc.Walk(gjson.Parse(value), func(path []string, field gjson.Result) bool {
			if field.Type == gjson.String {
				s.considerPart(name, path[len(path)-1], field.Str, least)
			}
			return true
		})
	case credentials != nil:
		s.Add(name, credentials[2])
		if plain, err := base64.StdEncoding.DecodeString(credentials[2]); err == nil && strings.EqualFold(credentials[1], "basic") {
			user, password, _ := strings.Cut(string(plain), ":")
			s.addLogin(name, user, password)
		}
	case login != nil:
		s.Add(name, login[1])
	case forms().address.MatchString(value):
		for _, address := range forms().address.FindAllString(value, -1) {
			s.address(name, address, least)
		}
	case len(pairs) > 0 && kindOf(name) != telling: // the pairs are taken below
	case isSecret(name, value, least):
		s.Add(name, value)
		// In "user:password" and the like, a server may echo either half.
		if user, password, isLogin := strings.Cut(value, ":"); isLogin && !isOrdinary(password) {
			s.addLogin(name, user, password)
		}
	case least == givenLength && mayBePassphrase(name, value):
		s.add(name, value, Doubtful)
	}
	for _, pair := range pairs {
		s.considerPart(name, pair[1], strings.Trim(pair[2], `"'`), least)
	}
}

// considerPart judges a part by its own name, and files it under the name of the whole, which the user can see.
func (s *Set) considerPart(whole, name, value string, least int) {
	if kindOf(whole) >= hinting {
		least = givenLength
	}
	parts := NewSet(s.exempt...)
	parts.consider(name, value, least)
	for found, certainty := range parts.index.values {
		s.add(whole, found, certainty)
	}
}

// addLogin takes a password, its form in a Basic header, and a user name that is really a token.
func (s *Set) addLogin(name, user, password string) {
	s.Add(name, password)
	if isSecret("", user, strayLength) || password == "" && isSecret("", user, givenLength) {
		s.Add(name, user)
	} else if isPlaceholder(password) {
		return
	}
	s.Add(name, base64.StdEncoding.EncodeToString([]byte(user+":"+password)))
}

// address takes the secrets in a URL. It is split by hand, since url.Parse refuses the unescaped passwords that people write.
func (s *Set) address(name, address string, least int) {
	unescaped := func(text string) string {
		if plain, err := url.PathUnescape(text); err == nil {
			return plain
		}
		return text
	}
	_, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	ends := []int{strings.LastIndexByte(authority, '@')}
	if _, err := url.Parse(address); err != nil || ends[0] >= 0 {
		ends = append(ends, strings.LastIndexByte(rest, '@')) // the password may hold a slash
	}
	for _, end := range ends {
		user, password, _ := strings.Cut(rest[:max(0, end)], ":")
		s.addLogin(name, unescaped(user), unescaped(password))
	}
	path, query, _ := strings.Cut(strings.Replace(rest, "#", "?", 1), "?")
	for _, segment := range strings.Split(path, "/")[1:] {
		s.considerPart(name, "", unescaped(segment), least)
	}
	for _, parameter := range strings.FieldsFunc(query, func(r rune) bool { return r == '&' || r == '?' }) {
		key, value, hasKey := strings.Cut(parameter, "=")
		if !hasKey {
			key, value = "", key
		}
		s.considerPart(name, key, unescaped(value), least)
	}
}

// Command takes the secrets in a command's arguments, and in a shell's script among them.
func (s *Set) Command(words []string) {
	flag := ""
	for _, word := range words {
		name, value, isPair := strings.Cut(word, "=")
		isPair = isPair && strings.Trim(value, "=") != "" && !strings.ContainsAny(name, " :/{")
		script, _ := shellquote.Split(word) // a word that is no script gives none
		switch header := forms().header.FindStringSubmatch(word); {
		case kindOf(flag) == telling && !strings.HasPrefix(word, "-"):
			s.Given(flag, word)
		case isPair && strings.HasPrefix(name, "-"):
			s.Command([]string{name, value})
		case isPair && len(script) < 2:
			s.Given(name, value)
		case header != nil && (flag == "H" || strings.HasPrefix(flag, "header")):
			s.Given(header[1], header[2])
		case (flag == "u" || flag == "user") && header != nil:
			s.addLogin(flag, header[1], header[2])
		case len(script) > 1 && !gjson.Valid(word):
			s.Command(script)
		case forms().address.MatchString(word):
			s.Given(cmp.Or(flag, argumentName), word)
		case flag != "" && !strings.HasPrefix(word, "-"):
			s.Inherited(flag, word) // the flag may be a switch, as in "npx -y PACKAGE"
		default:
			s.Inherited(argumentName, word)
		}
		if flag = ""; strings.HasPrefix(word, "-") && !isPair {
			flag = strings.TrimLeft(word, "-")
		}
	}
}

// argumentName is the name of the secrets among a command's arguments that follow no flag.
const argumentName = "arguments"

// Arguments takes the secrets in a tool call's arguments. Most are data, so only a field's name can tell.
func (s *Set) Arguments(arguments jsondoc.Doc) {
	jsondoc.Walk(arguments.Parse(), func(path []string, field gjson.Result) bool {
		if field.Type != gjson.String || len(path) == 0 {
			return true
		}
		if name := path[len(path)-1]; kindOf(name) == telling && !slices.Contains([]string{"key", "keys"}, name) {
			s.Given(name, field.Str)
		} else if strings.Contains(field.Str, "@") && forms().address.MatchString(field.Str) {
			s.Inherited(name, field.Str)
		}
		return true
	})
}
