package scenarios_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/schema"
)

// CI runs few studies on the SDKs, so it would not otherwise see that a program was edited after their findings were written.
func TestFindingsWereMadeWithTodaysPrograms(t *testing.T) {
	hashes := map[string]bool{}
	programs, _ := fs.Glob(schema.Apps, "apps/programs/*")
	for _, path := range programs {
		text, _ := schema.Apps.ReadFile(path)
		hashes[fmt.Sprintf("sha256:%x", sha256.Sum256(text))] = true
	}
	checked := 0
	files, _ := filepath.Glob("*/findings.json")
	for _, file := range files {
		findings, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for name, agent := range gjson.GetBytes(findings, "agents").Map() {
			if program := agent.Get("program"); program.Exists() {
				checked++
				if !hashes[program.Str] {
					t.Errorf("%s: the program of %s has changed; run the study with --agent %[2]s --update", file, name)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no findings name a program")
	}
}
