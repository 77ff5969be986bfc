-- What Rewrite puts in place of PostgreSQL's clock, entropy and server-wide lists. Times are milliseconds since 1970.
CREATE SCHEMA txprops;
GRANT USAGE ON SCHEMA txprops TO PUBLIC;
ALTER DEFAULT PRIVILEGES IN SCHEMA txprops GRANT SELECT ON TABLES TO PUBLIC;
ALTER DEFAULT PRIVILEGES IN SCHEMA txprops GRANT ALL ON SEQUENCES TO PUBLIC;

-- A sequence is the one variable that every session sees at once, whatever its snapshot.
CREATE SEQUENCE txprops.clock START 946684800000;
CREATE SEQUENCE txprops.woken;
CREATE SEQUENCE txprops.uuids;

CREATE FUNCTION txprops.at(millis bigint) RETURNS timestamptz STABLE LANGUAGE sql
    AS $$ SELECT timestamptz 'epoch' + millis * interval '1 ms' $$;
CREATE FUNCTION txprops.now() RETURNS timestamptz STABLE LANGUAGE sql
    AS $$ SELECT txprops.at(current_setting('txprops.began')::bigint) $$;
CREATE FUNCTION txprops.clock_timestamp() RETURNS timestamptz LANGUAGE sql
    AS $$ SELECT txprops.at(last_value) FROM txprops.clock $$;

-- Each has the name of what it replaces, as that is also the label of a result's column.
CREATE FUNCTION txprops.statement_timestamp() RETURNS timestamptz STABLE LANGUAGE sql
    AS $$ SELECT txprops.clock_timestamp() $$;
CREATE FUNCTION txprops.transaction_timestamp() RETURNS timestamptz STABLE LANGUAGE sql AS $$ SELECT txprops.now() $$;
CREATE FUNCTION txprops."current_timestamp"() RETURNS timestamptz STABLE LANGUAGE sql AS $$ SELECT txprops.now() $$;
CREATE FUNCTION txprops."localtimestamp"() RETURNS timestamp STABLE LANGUAGE sql AS $$ SELECT txprops.now()::timestamp $$;
CREATE FUNCTION txprops."current_date"() RETURNS date STABLE LANGUAGE sql AS $$ SELECT txprops.now()::date $$;
CREATE FUNCTION txprops."current_time"() RETURNS timetz STABLE LANGUAGE sql AS $$ SELECT txprops.now()::timetz $$;
CREATE FUNCTION txprops."localtime"() RETURNS time STABLE LANGUAGE sql AS $$ SELECT txprops.now()::time $$;

-- random() repeats, as every session is given a seed.
CREATE FUNCTION txprops.gen_random_uuid() RETURNS uuid LANGUAGE sql
    AS $$ SELECT overlay(overlay(md5(random() || ' ' || random()) PLACING '4' FROM 13) PLACING '8' FROM 17)::uuid $$;
CREATE FUNCTION txprops.uuid_generate_v4() RETURNS uuid LANGUAGE sql AS $$ SELECT txprops.gen_random_uuid() $$;
CREATE FUNCTION txprops.uuidv4() RETURNS uuid LANGUAGE sql AS $$ SELECT txprops.gen_random_uuid() $$;
-- A counter keeps those of one virtual millisecond in order, as the real clock would.
CREATE FUNCTION txprops.uuidv7() RETURNS uuid LANGUAGE sql AS $$
    SELECT (lpad(to_hex(last_value), 12, '0') || '7'
        || overlay(lpad(to_hex(nextval('txprops.uuids')), 8, '0') PLACING '8' FROM 4 FOR 0)
        || left(md5(random()::text), 10))::uuid
    FROM txprops.clock $$;

-- It tells the socket how long it sleeps, and waits until its ticket is called.
CREATE FUNCTION txprops.pg_sleep(seconds float8) RETURNS void STRICT LANGUAGE plpgsql
    SET client_min_messages = log AS $$
DECLARE
    ticket bigint := extract(epoch FROM pg_catalog.clock_timestamp()) * 1000000;
BEGIN
    IF seconds > 0 AND current_setting('txprops.scheduled', true) = 'on' THEN
        RAISE LOG 'txprops sleeps % %', ceil(seconds::numeric * 1000), ticket;
        WHILE (SELECT last_value FROM txprops.woken) <> ticket LOOP
            PERFORM pg_catalog.pg_sleep(0.001);
        END LOOP;
    END IF;
END $$;
CREATE FUNCTION txprops.pg_sleep_for(span interval) RETURNS void LANGUAGE sql
    AS $$ SELECT txprops.pg_sleep(extract(epoch FROM span)) $$;
CREATE FUNCTION txprops.pg_sleep_until(moment timestamptz) RETURNS void LANGUAGE sql
    AS $$ SELECT txprops.pg_sleep_for(moment - txprops.clock_timestamp()) $$;

-- Each database stands for a server of its own, so the ids of its prepared transactions carry its name in secret.
CREATE TABLE txprops.prepared (gid text PRIMARY KEY, millis bigint) WITH (autovacuum_enabled = false);
CREATE VIEW txprops.pg_prepared_xacts AS
    SELECT transaction, substr(gid, length(database) + 2) AS gid, txprops.at(coalesce(millis, 946684800000)) AS prepared,
        owner, database
    FROM pg_catalog.pg_prepared_xacts LEFT JOIN txprops.prepared USING (gid)
    WHERE database = current_database()
    ORDER BY 2;
