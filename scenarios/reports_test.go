package scenarios_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dyetrace/dyetrace/engine"
)

func TestEachClientReportIsAShortStudyOfItsOwn(t *testing.T) {
	blocks := strings.Split(string(must(os.ReadFile("client-reports/study.cue"))), "\n// Report: ")
	if len(blocks) < 14 {
		t.Fatalf("there are %d reports", len(blocks)-1)
	}
	for _, block := range blocks[1:] {
		name, source, _ := strings.Cut(strings.TrimSpace(block), "\n")
		path := filepath.Join(t.TempDir(), "study.cue")
		must(0, os.WriteFile(path, []byte(blocks[0]+"\n_listIsUsed: list.Min([1])\n"+source), 0o644))
		study, err := engine.Load(path)
		if lines := strings.Count(source, "\n") + 1; err != nil || len(study.Untrusted()) > 0 || lines > 30 {
			t.Errorf("%s has %d lines, and needs trust or does not load: %v", name, lines, err)
		}
	}
}
