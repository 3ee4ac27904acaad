BEGIN TRANSACTION;
CREATE TABLE verdicts (writing TEXT, judge TEXT, verdict TEXT, time REAL, PRIMARY KEY (writing, judge));
INSERT INTO "verdicts" VALUES('99874c0590244f7d681c37eff624b964d7802eee25463166277ce0dba9042f86','sample concern-3','{"verdict":{"card":"sad","verdict":"match","mood":"sad","confidence":0.9,"reason":"It sounds sad.","tip":"Add a sound.","model":"mock","model_failed":false},"private_look":false}',100000000000.0);
COMMIT;
