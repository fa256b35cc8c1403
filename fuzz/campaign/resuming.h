// What a run must share with the campaign that it resumes.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/case_source.h"

namespace skew {

Settings settings_of(const Campaign& campaign, const CaseSource& source);

// Throws FolderTaken if the stored campaign was started with another seed or other settings.
void check_resumable(const Campaign& campaign, const CaseSource& source, const Summary& stored);

}  // namespace skew
