package want_test

import (
	"testing"

	"cuelang.org/go/cue/cuecontext"

	"github.com/dyetrace/dyetrace/engine/internal/study/want"
)

func TestAnEditUnderAPatternMakesAnotherWant(t *testing.T) {
	seen := map[string]string{}
	for _, source := range []string{
		`markers: [string]: seen: true`, `markers: [string]: seen: false`, `markers: [=~"^a"]: seen: false`,
		`messages: [string]: [...{length: >0}]`, `messages: [string]: [...{length: >1}]`, `calls: [...{arguments: [string]: 1}]`, `calls: [...{arguments: [string]: 2}]`,
	} {
		identity := want.Identity(cuecontext.New().CompileString(source))
		if other, taken := seen[identity]; taken {
			t.Errorf("%s and %s are both %s", source, other, identity)
		}
		seen[identity] = source
	}
}
