package record

import (
	"fmt"
	"testing"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

func TestAStandInLeavesEachDigestAsRightAsItWas(t *testing.T) {
	const before, after = "Use the key s3cr3t-k3y.", "Use the key redacted00."
	digestOf := func(text string) string { return declaration.File{Body: text}.Digest() }
	for listed, want := range map[string]string{digestOf(before): digestOf(after), "sha256:00": "sha256:00"} {
		entry := jsondoc.Doc(fmt.Sprintf(`{"resources":[{"digest":%q,"size":%d}]}`, listed, len(before)))
		redacted := []declaration.RecordedSkill{{Entry: entry, Text: after}}
		redigest([]declaration.RecordedSkill{{Entry: entry, Text: before}}, redacted)
		if got := redacted[0].Entry.Get("resources.0.digest").Str; got != want {
			t.Errorf("%s became %s, want %s", listed, got, want)
		}
	}
}
