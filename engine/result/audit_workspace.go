package result

// AuditWorkspace is what each app makes of a project's instruction files and skills.
type AuditWorkspace struct {
	// Name starts the path of each of its losses, as in the audit's study.
	Name string `json:"name"`
	// Runs has one for each app whose runs on the project were valid.
	Runs    []WorkspaceRun `json:"runs"`
	Files   []AuditFile    `json:"files"`
	LeftOut []LeftOutFile  `json:"leftOut,omitempty"`
}

// ProjectUntried is the rule that names the project's files for which there is no telling.
const ProjectUntried = "file-not-tried"

// WorkspaceRun is an app's first run on the project. Upfront estimates the tokens of the project's part of the first request.
type WorkspaceRun struct {
	App     string `json:"app"`
	Version string `json:"version"`
	Run     string `json:"run"`
	Upfront int    `json:"upfront"`
}

// LeftOutFile is a file or a link of the project that the audit did not copy.
type LeftOutFile struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// AuditFile is one instruction file, or one skill, in one app. Of several skills with one name, it is the one that fared best.
type AuditFile struct {
	App     string `json:"app"`
	Version string `json:"version"`
	// File is its path in the project.
	File string `json:"file"`
	// Listed is "" for an instruction file, and for a skill that is for the user alone.
	Listed  Listed `json:"listed,omitempty"`
	IsSkill bool   `json:"isSkill,omitempty"`
	// The rest is about its text after any front matter. A text that lacks only its comments, imports and placeholders is "altered".
	Fate Fate `json:"fate"`
	Sent int  `json:"sent"`
	Kept int  `json:"kept"`
	// Tokens estimates what arrived. Path is the text's in the study, and Run is the one that shows it.
	Tokens int    `json:"tokens"`
	Path   string `json:"path"`
	Run    string `json:"run"`
}
