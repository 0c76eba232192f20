package result

// Listed is how an app's list of skills shows one.
type Listed string

// The ways.
const (
	SkillDescribed Listed = "described" // with its whole description
	SkillCut       Listed = "cut"       // with a part of that
	SkillNamed     Listed = "named"     // by its name alone
	SkillMissing   Listed = "missing"
	SkillUnknown   Listed = "unknown" // no entry was found, but a request has its name
	SkillUntried   Listed = "untried" // the app was never given it
)

// SkillSeen is what became of a skill's entry.
type SkillSeen struct {
	Listed Listed          `json:"listed"`
	During map[string]bool `json:"during"`
}

// SkillCounts counts skills by how they were listed.
type SkillCounts struct {
	Described int `json:"described"`
	Cut       int `json:"cut"`
	Named     int `json:"named"`
	Missing   int `json:"missing"`
	Unknown   int `json:"unknown"`
	Untried   int `json:"untried"`
}

// Add counts one more.
func (c *SkillCounts) Add(listed Listed) {
	*map[Listed]*int{SkillDescribed: &c.Described, SkillCut: &c.Cut, SkillNamed: &c.Named, SkillMissing: &c.Missing, SkillUnknown: &c.Unknown, SkillUntried: &c.Untried}[listed]++
}
