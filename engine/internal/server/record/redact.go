package record

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
)

// gatherSecrets collects what a server may echo and a recording must not hold.
func gatherSecrets(source Source, calls []declaration.RecordedCall) *secret.Set {
	secrets := secret.NewSet(source.NotSecret...)
	for _, name := range slices.Sorted(maps.Keys(source.Env)) {
		secrets.Given(name, source.Env[name])
	}
	for _, name := range slices.Sorted(maps.Keys(source.Secrets)) {
		secrets.Add(name, source.Secrets[name])
	}
	// A server with a URL learns only those variables that the user's shell or config has put into a request.
	sent := fmt.Sprint(source.URL, source.Headers, calls)
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); len(source.Command) > 0 || strings.Contains(sent, value) {
			secrets.Inherited(name, value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(source.Headers)) {
		for _, value := range source.Headers[name] {
			secrets.Given(name, value)
		}
	}
	secrets.Given("url", source.URL)
	secrets.Command(source.Command)
	for _, call := range calls {
		secrets.Arguments(call.Arguments)
	}
	if source.Login != nil {
		source.Login.keepSecretsIn(secrets)
	}
	return secrets
}

// redact puts stand-ins for the secrets in a recording. It fails where one would change what the recording means.
func redact(recording *declaration.Recording, secrets *secret.Set) (*declaration.Recording, error) {
	doc := jsondoc.Of(recording)
	if err := checkRedactable(doc, secrets); err != nil {
		return nil, err
	}
	doc = doc.MapKeys(secrets.Replace).MapStrings(func(_ []string, text string) string { return secrets.Replace(text) })
	redacted, err := declaration.ParseRecording([]byte(doc))
	if err == nil {
		redigest(recording.Skills, redacted.Skills)
	}
	return redacted, err
}

func checkRedactable(doc jsondoc.Doc, secrets *secret.Set) (err error) {
	check := func(path []string, text, harm string) {
		for _, match := range secrets.Find(text) {
			if match.Certainty == secret.Word || match.Certainty == secret.Doubtful && path[0] != "calls" {
				err = cmp.Or(err, cannotRedact(match.Name, path, "it is ordinary text, which may be the server's own", secrets))
			} else if harm != "" {
				err = cmp.Or(err, cannotRedact(match.Name, path, harm, secrets))
			}
		}
	}
	const renames = "a stand-in would rename a tool, a prompt or an argument"
	jsondoc.Walk(doc.Parse(), func(path []string, value gjson.Result) bool {
		if len(path) < 2 { // these are the file's own fields
			return true
		}
		field, parent, isListed := path[len(path)-1], path[len(path)-2], slices.Contains(path[:min(3, len(path))], "lists")
		if isListed && parent == "properties" {
			check(path, field, renames)
		}
		switch {
		case value.Type == gjson.Number:
			check(path, value.Raw, "a stand-in would turn a number into text")
		case isListed && field == "name" && len(path) > 2 && slices.Contains([]string{"tools", "prompts", "arguments"}, path[len(path)-3]):
			check(path, value.Str, renames)
		case value.IsObject():
			for key := range value.ForEach {
				check(path, key.Str, "")
			}
		default:
			check(path, value.Str, "")
		}
		return err == nil
	})
	return err
}

// unredactable is the error of a secret that cannot be taken out. Its message is safe to print.
type unredactable struct{ error }

func cannotRedact(name string, path []string, why string, secrets *secret.Set) error {
	return unredactable{fmt.Errorf("a secret in %s also stands in the recording, at %s, and %s; "+
		"nothing was stored, so change the secret or, if it is none, pass --not-secret %s", name, secrets.Hide(strings.Join(path, ".")), why, name)}
}

// withoutPaths leaves only the host of each URL in a message, since any other part can be a secret.
func withoutPaths(message string) string {
	return regexp.MustCompile(`(https?://)(?:[^/\s"]*@)?([^/\s"?#]+)[^\s"]*`).ReplaceAllString(message, "$1$2")
}
